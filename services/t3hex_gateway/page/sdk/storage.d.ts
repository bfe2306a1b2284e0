/* Generated from clients/typescript by 'make sdk'. Do not edit. */
export declare class Stored<T> {
    #private;
    readonly area: "localStorage" | "sessionStorage" | null;
    readonly key: string;
    /** With no `area`, it is kept in memory. */
    constructor(area: "localStorage" | "sessionStorage" | null, name: string);
    read(): T | null;
    write(value: T | null): void;
    onChangeElsewhere(listener: () => unknown): void;
}
