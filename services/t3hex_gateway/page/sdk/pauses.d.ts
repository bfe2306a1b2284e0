/* Generated from clients/typescript by 'make sdk'. Do not edit. */
export declare function onWaking(listener: () => unknown, signal?: AbortSignal): void;
export declare function pause(ms: number, signal?: AbortSignal): Promise<void>;
/** Yields from `open`, which is called whenever the tab comes into view, and stopped when it is hidden. */
export declare function whileInView<T>(open: (inView: AbortSignal) => AsyncIterable<T>, signal: AbortSignal): AsyncGenerator<Awaited<T>, any, any>;
