/* Generated from clients/typescript by 'make sdk'. Do not edit. */
export declare class Value<T> {
    #private;
    now: T;
    constructor(now: T);
    set(value: T): void;
    onChange(listener: (now: T, before: T) => unknown, until?: AbortSignal): void;
    /** Calls the listener at once as well. */
    watch(listener: (now: T) => unknown, until?: AbortSignal): void;
}
