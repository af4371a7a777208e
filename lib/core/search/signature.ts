import { foldCase, readingsOf } from "./readings";

// A signature is a Bloom filter with one hash, over every stretch of four characters. Stretches of three are too
// few: a hundred steps of prose hold nearly all of them. Its size is a power of two, so a hash fits any size.

const GRAM = 4;
const SMALLEST_BYTES = 32;
const LARGEST_BYTES = 1024 * 1024;
/** The share of bits that may be set. Each probe lets that share of the segments be read in vain, and a word has few. */
const FULLEST = 0.3;
const PROBES = 24;

function eachGram(text: string, visit: (hash: number) => void): void {
  // A character is shifted out after four more, so this depends on the last four alone.
  let window = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    window = (window << 8) | ((unit ^ Math.imul(unit >>> 8, 167)) & 0xff);
    if (index < GRAM - 1) continue;
    const mixed = Math.imul(window ^ (window >>> 15), 0x2c1b3c6d);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
    visit((again ^ (again >>> 16)) >>> 1);
  }
}

const BITS_SET = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll("0", "").length);

export class SignatureBuilder {
  private readonly bytes: Uint8Array;

  constructor(textBytes: number) {
    const wanted = 2 ** Math.ceil(Math.log2(textBytes / 2 + 1));
    this.bytes = new Uint8Array(Math.min(LARGEST_BYTES, Math.max(SMALLEST_BYTES, wanted)));
  }

  add(text: string): void {
    const { bytes } = this;
    const mask = bytes.length - 1;
    const set = (hash: number): void => {
      (bytes[(hash >>> 3) & mask] as number) |= 1 << (hash & 7);
    };
    for (const reading of readingsOf(text)) eachGram(reading, set);
  }

  /** Lays one half over the other for as long as most bits stay clear, so that repeated text takes no room. */
  finish(): Uint8Array {
    let { bytes } = this;
    while (bytes.length > SMALLEST_BYTES) {
      const folded = bytes.slice(bytes.length / 2);
      let bitsSet = 0;
      for (let index = 0; index < folded.length; index++) {
        (folded[index] as number) |= bytes[index] as number;
        bitsSet += BITS_SET[folded[index] as number] as number;
      }
      if (bitsSet > folded.length * 8 * FULLEST) break;
      bytes = folded;
    }
    return bytes;
  }
}

/** A bit that a signature has set if its text holds the query. `byte` counts round and round the signature. */
export interface Probe {
  byte: number;
  mask: number;
}

/** Spread over the whole query. One that is shorter than a stretch has none, and rules nothing out. */
export function probesOf(query: string): Probe[] {
  const hashes = new Set<number>();
  eachGram(foldCase(query), (hash) => hashes.add(hash));
  const stride = Math.ceil(hashes.size / PROBES);
  return [...hashes]
    .filter((_, index) => index % stride === 0)
    .map((hash) => ({ byte: hash >>> 3, mask: 1 << (hash & 7) }));
}
