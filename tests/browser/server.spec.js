// What the server makes of its flags, and what it says. Nothing is started.

import { expect, test } from "@playwright/test";

import { readFlags } from "../../server/flags.js";
import { turnedAway, welcome, whyNot } from "../../server/messages.js";

const read = (line, environment = {}) =>
  readFlags(line.split(" ").filter(Boolean), ["quick"], environment);

test("only --host leaves loopback", () => {
  for (const [line, host, port] of [
    ["", "127.0.0.1", 4173],
    ["--port=65535", "127.0.0.1", 65535],
    ["--host", "0.0.0.0", 4173],
    ["--host --port 80", "0.0.0.0", 80],
    ["--host 192.168.1.20", "192.168.1.20", 4173],
    ["--host [::1]", "::1", 4173],
  ]) {
    expect(read(line), line).toMatchObject({ host, port });
  }
  expect(read("", { PORT: "9", HOST: "0.0.0.0" })).toMatchObject({ port: 9, host: "127.0.0.1" });
  expect(read("--origin https://Example.org/site/ --origin=http://pc:80")).toMatchObject({
    host: "127.0.0.1",
    origins: ["https://example.org", "http://pc"],
  });
  expect(read("--port 8", { PORT: "x" }).port).toBe(8);
  expect([...read("--quick -h -v").switches]).toEqual(["quick", "help", "version"]);
});

test("a bad flag is named", () => {
  for (const [line, cause] of [
    ["--port 65536", '--port must be a number from 0 to 65535, not "65536".'],
    ["--port -1", 'not "-1"'],
    ["--port", "--port must be a number"],
    ["--prot 80", "There is no flag --prot."],
    ["8000", "Did you mean --port 8000?"],
    ["--quick=no", "--quick takes no value."],
    [
      "--origin example.org",
      '--origin must be a site such as https://example.org, not "example.org".',
    ],
    ["--origin", "--origin must be a site"],
    ["--host=", "--host must be an address"],
    ["--host 0", "--host must be an address"],
    ["--host localhost:80", "--host must be an address"],
    ["--host http://localhost", "--host must be an address"],
  ]) {
    expect(() => read(line), line).toThrow(cause);
  }
  expect(() => read("", { PORT: "x" })).toThrow("$PORT must be a number");
});

test("on a network it lists the addresses, and what plain http withholds", () => {
  const networks = {
    lo: [{ address: "127.0.0.1", family: "IPv4", internal: true }],
    docker0: [{ address: "172.17.0.1", family: "IPv4", internal: false }],
    wifi: [
      { address: "192.168.1.20", family: "IPv4", internal: false },
      { address: "fe80::1", family: "IPv6", internal: false },
    ],
  };
  const said = (address, found = networks, port = 4173) =>
    welcome({ address, port }, found, "serve");
  const urls = (address) => said(address).match(/http:\S+/g);
  expect(urls("0.0.0.0")).toEqual([
    "http://127.0.0.1:4173/",
    "http://192.168.1.20:4173/",
    "http://172.17.0.1:4173/",
  ]);
  expect(urls("::1")[0]).toBe("http://[::1]:4173/");
  expect(said("127.0.0.1")).toContain(
    "at http://192.168.1.20:4173/\nstart it again with: serve --host\n",
  );
  expect(said("127.0.0.1", {}, 80)).toContain(
    "a room\nstart it again with: serve --host --port 80\n",
  );
  expect(said("0.0.0.0", {})).toContain("on no network");
  for (const address of ["0.0.0.0", "192.168.1.20"]) expect(said(address)).toContain("withhold");
  for (const address of ["127.0.0.1", "::1"]) expect(said(address)).not.toContain("withhold");
});

test("a site that is turned away cannot write to the terminal", () => {
  expect(turnedAway("https://example.org")).toContain("add: --origin https://example.org");
  expect(turnedAway("http://a\x1b[2J;b\n")).toContain("--origin http://a?[2J?b?");
});

test("a port or an address that cannot be had comes with a way out", () => {
  const why = (code) => whyNot({ code }, { port: 80, host: "192.168.1.20" }, "serve");
  expect(why("EACCES")).toContain("Try: serve --port 4173");
  expect(why("EADDRNOTAVAIL")).toContain("192.168.1.20 is not an address of this computer");
});
