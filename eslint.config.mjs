import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    files: ["crates/**/*.js", "wordpress/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // The suites run in Node and hand functions to the browser.
    files: ["crates/**/*.mjs", "wordpress/tests/**/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
