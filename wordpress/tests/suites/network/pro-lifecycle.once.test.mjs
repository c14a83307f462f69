// A network stores its options and tables differently, so the same is checked on one.
import "../pro/lifecycle.test.mjs";
