/** These live in the model, since the console words things in the same way. */
export {
  age,
  count,
  printable,
  printableJson,
  printableLines,
  shorten,
} from "@millrace/model/text";
