import { expect, test } from "vitest";
import { dataPaths } from "./data-paths.ts";

test.each([
  ['"data":{"order":1,"to":{"city":"Leiden"}}', ["data.order", "data.to.city"]],
  ['"data":{"items":[1],"paid":true,"a b":1,"none":null}', []],
  ['"data":7', []],
  ['"datacontenttype":"text/plain","data":"{\\"a\\":1}"', []],
  ['"datacontenttype":"application/json","data_base64":"ew=="', []],
])("the paths of %s", (members, paths) => {
  expect(dataPaths(`{"id":"1",${members}}`)).toEqual(paths);
});
