// The host's functions. AssemblyScript imports them from the module that this file is named after.

export declare function fetchRow(table: usize, row: u32, to: usize): void;
export declare function storeRow(table: usize, row: u32, from: usize): void;
