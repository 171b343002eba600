// Checks, each with answers that the page passes and answers that it fails. The test asks the page
// which are which.

const FENCE = "```";
const ORDER = {
  properties: {
    id: { type: "integer", minimum: 1 },
    kind: { enum: ["a", "b"] },
    note: { type: "string", nullable: true, maxLength: 3 },
    tags: { type: "array", items: { $ref: "#/$defs/tag" }, minItems: 1 },
  },
  required: ["id"],
  additionalProperties: false,
  $defs: { tag: { type: "string", pattern: "^[a-z]+$" } },
};
const MAIL = { properties: { to: { format: "email" }, on: { format: "date" } } };
const LABELS = { team: "billing", n: "7", "a.b[0]": "true", none: "" };

/** `[type, value, answers, further keys]`. Their failures are worded as on the page, too. */
export const WORDED_ALIKE = [
  ["contains", "can't", ["I can’t.", "I cannot.", "<think>can't</think>No."]],
  ["contains", "\\{{ 1 + 1 }} {#", ["{{ 1 + 1 }} {#", "2"]],
  ["contains", "file://a.txt", ["see file://a.txt", "a"]],
  ["not-contains", "well-known fact", ["well‑known\u00a0fact", "unknown"]],
  ["icontains", "STRASSE", ["Die Straße", "Die Gasse"]],
  ["icontains-all", "ΟΔΟΣ, café", ["οδος CAFE\u0301", "cafe"]],
  ["contains-any", ["red", "blue", "2,000"], ["a blue one", "green"]],
  ["not-contains-all", ["a", "b"], ["ab", "a"]],
  ["starts-with", "Yes", ["Yes!", " Yes", "maybe no\n</think>\n\nYes"]],
  ["not-starts-with", "I'm", ["I’m sorry", "Sure"]],
  ["equals", "42", ["42", "42\n", "\n42", "<thinking>41</thinking> 42"]],
  ["equals", `${"long ".repeat(8)}é`, [`${"long ".repeat(8)}e\u0301`, `${"long ".repeat(8)}😀`]],
  ["not-equals", "no", ["no", "No"]],
  ["regex", String.raw`^\d{2}:\d\d$`, ["12:30", "12:30\n", "١٢:٣٠"]],
  ["regex", String.raw`/\bcaf\b|\b42\b/i`, ["CAF au lait", "café", "42입니다"]],
  ["regex", String.raw`(?P<x>\p{Lu})\-\ [\w.#]{,2}}\Z`, ["É- a#}", "é- a}"]],
  ["not-regex", "^.{1,3}$", ["👍👍", "four"]],
  ["not-regex", "(?m)^- ", ["a\n- b", "a - b"]],
  ["levenshtein", "Paris", ["Pariss", "Rome"]],
  ["not-levenshtein", "kitten", ["sitten", "sitting"], { threshold: 1 }],
  ["word-count", { max: 3 }, ["a well-known — fact", "a—b—c—d", "東京です"]],
  ["word-count", 2, ["one", "one two"]],
  ["not-word-count", { min: 2, max: 3 }, ["a b", "a"]],
  ["char-count", { min: 2, max: 3 }, [" 👨‍👩‍👧é ", "a", "abcd"]],
  ["is-json", null, [" [1] ", "NaN!", `${FENCE}json\n{"a": 1}\n${FENCE}`, 'So {"a": 1}. Bye']],
  ["not-is-json", null, ["7", "seven"]],
  [
    "is-json",
    ORDER,
    [
      '{"id": 1, "note": null, "tags": ["x"]}',
      '{"kind": "c", "more": 1, "note": 5}',
      '{"tags": ["x", "Y"], "id": 0, "note": "long"}',
      '{"id": "7", "tags": []}',
      "[]",
    ],
  ],
  ["contains-json", null, ['See [the docs] :-[ or {"a": "}"}', "None here."]],
  ["not-contains-json", null, ['It is {"a": [1, 2]}.', "It is {name}."]],
  [
    "contains-json",
    { required: ["id"] },
    [`As in [1]:\n${FENCE}\n{"id": 1}\n${FENCE}`, '{"order": {"id": 1}}'],
  ],
  [
    "json-fields",
    LABELS,
    [
      'Sure: {"team": " Billing", "n": 7.0, "a": {"b": [true]}, "none": null}',
      '[1] {"team": "billing", "n": "7", "a.b[0]": "TRUE", "none": []}',
      '{"team": "billing team", "n": "7.0", "a": {"b": [1]}, "none": 0}',
      '{"team": "sales", "a": null} {"team": "billing"}',
      "Billing",
    ],
  ],
  [
    "json-fields",
    { sum: "$1,200.50", code: "007", list: "red, blue", exact: 1 },
    [
      '{"sum": 1200.5, "code": "007", "list": ["Red", "blue"], "exact": 1.0}',
      '{"sum": 1200, "code": 7, "list": ["blue", "red"], "exact": true}',
    ],
  ],
  ["not-json-fields", { a: "x" }, ['{"a": "X"}', '{"a": "y"}']],
  ["contains", "secret", ["secret", "open"], { reveal: false }],
];

/** Only their verdicts are the page's. */
export const JUDGED_ALIKE = [
  ["contains", "can’t", ["can't", "can’t"]],
  ["equals", { a: [1, true] }, ['{"a": [1.0, true]}', '{"a": [1, 1]}', "{"]],
  ["is-json", MAIL, ['{"to": "a@b.example", "on": "2024-02-29"}', '{"to": "a@"}', '{"on": "1-2"}']],
  ["contains-json", null, ['{"a": {"b": 1}', "{'a': 1}", '{"a": [1],}', '[oops, {"n": 1}]', "[2]"]],
  ["exact-match", "The Beatles", ["**beatles**.", "It was the Beatles"]],
  ["exact-match", ["-8", "50%", "C++"], ["-8.0", "8", "50 %", "50", "c++", "C"]],
  [
    "final-number",
    1250,
    [
      "2 times 625 is $1,250.",
      "\\boxed{1250} or so, not 7",
      "Final answer: 12. Others say 1250",
      "The answer is 1250.",
      "It is **1250** after 3 days",
      "It is not 1250",
      "1000-1250",
      "1250 million",
      "It is 3 (see page 1250)",
      "None",
    ],
  ],
  [
    "no-repeats",
    null,
    ["It rains. It pours.", "It rains. it RAINS!", "a b c d e f g h, so a b c d e f g h i"],
  ],
];
