// The person enters what `tabwire listen` printed in the popup.

import { once } from "node:events";
import { createServer } from "node:net";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Returns the popup, opened at the pairing form. */
export async function openPairing(person) {
  await (await person.find(`${person.extensionId}/worker.js`)).waitFor("chrome.action.openPopup().then(() => true)");
  const popup = await person.find("/popup.html");
  await popup.click("Pair by code");
  return popup;
}

export async function enterCode(popup, port, code) {
  await popup.evaluate("for (const input of document.querySelectorAll('[name=code], [name=port]')) input.value = ''");
  await popup.enter("Code from", code);
  await popup.enter("Port", String(port));
  await popup.click("Pair this browser");
}

export async function pair(person, printed) {
  const [, port, code] = /enter port (\d+) and this code\.\s+(\S+)/.exec(printed);
  const popup = await openPairing(person);
  await enterCode(popup, port, code);
  await popup.waitFor("/Connected[^]*Paired on port/.test(document.body.innerText)");
  await popup.close();
}
