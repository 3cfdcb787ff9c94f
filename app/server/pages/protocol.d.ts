/** What pages and the server say to each other. `../src/protocol.rs` has the same types, and says what they mean. */

/** A place or a size in CSS pixels: x right, y down. */
export type Pixels = [number, number];

export interface Look {
  size: Pixels;
  zoom: number;
  pan: Pixels;
}

export interface View {
  story: number;
  look: Look;
  picture: [number, number, number, number, number, number] | null;
  called: boolean;
  parts: Record<string, string>;
}

export type Action =
  | { kind: "look"; look: Look; steered: boolean }
  | { kind: "tap"; look: Look; at: Pixels }
  | { kind: "use"; control: string; value?: string };
