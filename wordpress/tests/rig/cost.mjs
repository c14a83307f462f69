// What a page view costs, for the suites and the benchmark.
import { php } from "./index.mjs";

/** Gives a function that views a page and tells its queries, writes, HTTP calls and the plugin's files. */
export function meter(site) {
  site.snippet(php`
    if (isset($_SERVER['HTTP_X_METER'])) {
      $GLOBALS['meter'] = ['writes' => [], 'calls' => []];
      add_filter('query', function ($sql) {
        if (!preg_match('/^\s*(SELECT|SHOW)/i', $sql)) { $GLOBALS['meter']['writes'][] = $sql; }
        return $sql;
      });
      add_action('http_api_debug', fn (...$call) => $GLOBALS['meter']['calls'][] = $call[4], 10, 5);
      register_shutdown_function(fn () => register_shutdown_function(fn () => record('meter', [
        ...$GLOBALS['meter'], 'queries' => get_num_queries(), 'files' => array_values(preg_grep('~/plugins/repute~', get_included_files())),
      ])));
    }`);
  return async (path, address) => {
    const visitor = site.visitor(address);
    await visitor.get(path);
    const { status } = await visitor.get(path, { headers: { "X-Meter": 1 } });
    return { status, ...site.recorded("meter").at(-1)[0] };
  };
}

/** Blocks up to 131,000 addresses of 198.18.0.0/15, a range that is reserved for benchmarks. */
export function blockMany(site, count) {
  return site.sql(`INSERT INTO {blocked} (address, bucket, range_start, range_end, kind, reason, created_at)
    SELECT INET_NTOA(n), k, k, k, 'manual', '', UTC_TIMESTAMP()
    FROM (SELECT n, CONCAT('4:', LOWER(HEX(n))) k FROM (SELECT INET_ATON('198.18.0.0') + seq n FROM seq_1_to_${count}) a) b`);
}
