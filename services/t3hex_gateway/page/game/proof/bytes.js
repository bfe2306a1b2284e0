// Bytes, hashes and signatures, and the few fields of protobuf that a check needs.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** @param {string} text */
export const fromText = (text) => new TextEncoder().encode(text);

/** @param {Bytes} bytes */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {...ArrayLike<number>} parts */
export const joined = (...parts) => Uint8Array.from(parts.flatMap((part) => Array.from(part)));

/** @param {...ArrayLike<number>} parts */
export const sha256 = async (...parts) => new Uint8Array(await crypto.subtle.digest("SHA-256", joined(...parts)));

/** @param {Bytes} publicKey @param {Bytes} signature @param {Bytes} message */
export async function signed(publicKey, signature, message) {
  const key = await crypto.subtle.importKey("raw", publicKey, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, signature, message);
}

/** An encoded protobuf message. The events use only varints and fields with a length. */
export class Message {
  /** @type {Map<number, number | Bytes>} */
  #fields = new Map();

  /** @param {Bytes} bytes */
  constructor(bytes) {
    let at = 0;
    const varint = () => {
      let [value, scale] = [0, 1];
      for (; bytes[at] >= 128; scale *= 128) value += (bytes[at++] - 128) * scale;
      return value + bytes[at++] * scale;
    };
    while (at < bytes.length) {
      const [tag, value] = [varint(), varint()];
      this.#fields.set(tag >> 3, tag & 7 ? bytes.slice(at, (at += value)) : value);
    }
  }

  /** @param {number} field */
  has = (field) => this.#fields.has(field);
  /** @param {number} field */
  number = (field) => Number(this.#fields.get(field) ?? 0);
  /** @param {number} field */
  text = (field) => new TextDecoder().decode(this.#bytes(field));
  /** @param {number} field @returns {Message} */
  message = (field) => new Message(this.#bytes(field));

  /** @param {number} field */
  #bytes(field) {
    const value = this.#fields.get(field);
    return value instanceof Uint8Array ? value : new Uint8Array();
  }
}
