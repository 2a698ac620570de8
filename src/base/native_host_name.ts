// The name under which browsers know the native host. It may hold no hyphen.

export const NATIVE_HOST = "dev.tabwire.host";
