// The addresses at which a listening server is reached.

/** @import { NetworkInterfaceInfo } from "node:os" */
/** @typedef {{ address: string, port: number }} Bound */
/** @typedef {NodeJS.Dict<Pick<NetworkInterfaceInfo, "address" | "family" | "internal">[]>} Networks */

/** Containers, virtual machines and VPNs, on whose networks there is seldom a phone. */
const VIRTUAL =
  /^(docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtualbox|u?tun|tap|wg|tailscale)/i;

/** @param {string} address */
export function isLoopback(address) {
  return /^(::ffff:)?127\.|^::1$/.test(address);
}

/** @param {string} address */
export function isEverywhere(address) {
  return ["0.0.0.0", "::"].includes(address);
}

/** @param {Bound} bound */
export function urlOf({ address, port }) {
  return `http://${address.includes(":") ? `[${address}]` : address}:${port}/`;
}

/**
 * @param {Bound} bound
 * @param {Networks} networks
 * @returns {{ url: string, name: string }[]} where other devices find the server, the likeliest first
 */
export function forOthers({ address, port }, networks) {
  if (isLoopback(address)) return [];
  if (!isEverywhere(address)) return [{ url: urlOf({ address, port }), name: "" }];
  return Object.entries(networks)
    .flatMap(([name, addresses = []]) =>
      addresses
        .filter(({ family, internal }) => family === "IPv4" && !internal)
        .map((it) => ({ url: urlOf({ address: it.address, port }), name })),
    )
    .sort((a, b) => Number(VIRTUAL.test(a.name)) - Number(VIRTUAL.test(b.name)));
}
