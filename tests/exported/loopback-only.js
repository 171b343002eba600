// Loaded before promptfoo, which reports to its makers even that its telemetry is off.

import { Socket } from "node:net";

const { connect } = Socket.prototype;

Socket.prototype.connect = function (...given) {
  const [options] = given.flat();
  if (options.path || ["127.0.0.1", "localhost", "::1"].includes(options.host)) {
    return connect.apply(this, given);
  }
  process.nextTick(() => this.destroy(new Error("The tests reach no other host.")));
  return this;
};
