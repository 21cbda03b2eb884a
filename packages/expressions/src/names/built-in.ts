/** JSONata has no way to list its functions. A test compares these with its source. */
export const BUILT_IN_FUNCTIONS: readonly string[] = `
  $abs $append $assert $average $base64decode $base64encode $boolean $ceil $clone $contains
  $count $decodeUrl $decodeUrlComponent $distinct $each $encodeUrl $encodeUrlComponent $error
  $eval $exists $filter $floor $formatBase $formatInteger $formatNumber $fromMillis $join $keys
  $length $lookup $lowercase $map $match $max $merge $millis $min $not $now $number $pad
  $parseInteger $power $random $reduce $replace $reverse $round $shuffle $sift $single $sort
  $split $spread $sqrt $string $substring $substringAfter $substringBefore $sum $toMillis $trim
  $type $uppercase $zip
`
  .trim()
  .split(/\s+/);
