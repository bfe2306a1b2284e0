/* Generated from clients/typescript by 'make sdk'. Do not edit. */
declare const _default: string;
export default _default;
