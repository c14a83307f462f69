// A network reads its options differently, so the same limits are checked on one.
import "../cost.test.mjs";
