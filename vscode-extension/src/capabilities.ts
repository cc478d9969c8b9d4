/** The experimental client capabilities of this extension. */

import type { StaticFeature } from "vscode-languageclient/node";

import type { ExperimentalCapabilities } from "./protocol";

/** Enables status notifications, images in hovers, and the command that saves an edited file. */
export const experimentalCapabilities: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      statusNotification: true,
      hoverImages: true,
      saveDocumentCommand: true,
    } satisfies ExperimentalCapabilities;
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};
