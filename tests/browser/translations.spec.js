// Every language has the strings and prompts that English has. No browser is started.

import { expect, test } from "@playwright/test";

import { root } from "../../scripts/lib/shell.js";
import {
  TRANSLATED,
  faultsOf,
  promptFaults,
  stringFaults,
} from "../../scripts/lib/translations.js";

for (const tag of TRANSLATED) {
  test(`the translation into ${tag} is whole`, () => expect(faultsOf(root, tag)).toEqual([]));
}

test("a language without files lacks its interface, its chapters and its prompts", () => {
  const paths = [
    "public/locales/fy/ui.json",
    "public/learn/fy.json",
    "crates/core/prompts/fy/actor.txt",
  ];
  for (const path of paths) expect(faultsOf(root, "fy")).toContain(`${path}: is missing`);
});

test("each kind of fault in a string is found", () => {
  const english = { a: "{n}", b: "b", "c.one": "one", "c.other": "{count}" };
  const whole = { a: "{n}!", b: "B", "c.other": "{count}" };
  const faults = (changes, tag = "ko") =>
    stringFaults(JSON.stringify(english), JSON.stringify({ ...whole, ...changes }), tag);
  expect(faults({})).toEqual([]);
  expect(faults({ "c.one": "{count}" }, "nl")).toEqual([]);
  expect(faults({}, "nl")).toEqual(["c.one is missing"]);
  expect(faults({ b: undefined })).toEqual(["b is missing"]);
  expect(faults({ b: " " })).toEqual(["b is empty"]);
  expect(faults({ b: 1 })).toEqual(["b is not text"]);
  expect(faults({ d: "d" })).toEqual(["d is unknown"]);
  expect(faults({ a: "{{n}}" })).toEqual(["a has the placeholders [{{n}}], not [{n}]"]);
  expect(faults({ a: "n" })).toEqual(["a has the placeholders [], not [{n}]"]);
  expect(stringFaults('{"a": "a"}', '{\n"a": "x",\n"a": "y"}', "ko")).toEqual(["a comes twice"]);
  expect(stringFaults('{"a": "a"}', '{"a": "x",}', "ko")[0]).toContain("is not JSON");
});

test("each kind of fault in a prompt is found", () => {
  for (const [english, own, fault] of [
    ['Write "Final answer:"', 'Schrijf "Antwoord:"', "lost Final answer:"],
    ["Action: go to box", "Action: ga naar doos", "lost Action: go to box"],
    ["open PLACE", "open PLEK", "lost open PLACE"],
    ["Search[words]", "Zoek[woorden]", "lost Search["],
    ['{"reason": 1}', '{"reden": 1}', 'lost "reason":'],
    ["Task:\n{{task}}", "{{task}} is de taak", "has other paragraphs or placeholders"],
    ["Task:\n{{task}}", "Taak:\n{{taak}}", "has other paragraphs or placeholders"],
    ["Task", "Task", "is still English"],
  ]) {
    expect(promptFaults(english, own)).toEqual([fault]);
  }
});
