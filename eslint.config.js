import js from "@eslint/js";

// The type check finds names that are not defined, and knows those of a browser.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: ["error", "smart"] } }];
