/* Generated from clients/typescript by 'make sdk'. Do not edit. */
export type Leaf = Node | string | number | false | null | undefined;
export type Child = Leaf | Leaf[] | (Leaf | Leaf[])[];
export type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;
export declare const h: <T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[T];
export declare const svg: <T extends keyof SVGElementTagNameMap>(tag: T, attributes?: Attributes, ...children: Child[]) => SVGElementTagNameMap[T];
export declare const classes: (...names: (string | false | null | undefined)[]) => string;
/**
 * Replaces the children that differ, so a listener may depend only on what its element shows. The focus stays with the
 * element of the same id. An element whose `data-key` is unchanged is updated in place, and keeps its listeners, because
 * a tap is lost if its target is replaced while the finger is down.
 */
export declare function fill(parent: Element, ...children: Child[]): void;
export declare const focusOn: (id: string) => void | undefined;
/** Wraps a listener so that it ignores events while it is running. */
export declare function oneAtATime<E>(work: (event: E) => Promise<unknown>): (event: E) => Promise<void>;
