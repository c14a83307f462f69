<?php

declare(strict_types=1);

namespace Repute\Firewall;

/**
 * The bundled rules. An id is permanent, since exceptions name it.
 *
 * A rule describes the syntax of an attack, never a mere word: people search for "select" and write
 * about "/etc/passwd". Every repetition is bounded or possessive, so cost grows only with the input.
 * `\x1e` stands at the start and the end of each name and value.
 *
 * @psalm-type Rule = array{group: string, targets: list<string>, pattern: string}
 */
final class Rules
{
    private const INPUT = ['path', 'query', 'body'];
    private const EVERYWHERE = ['path', 'query', 'body', 'agent'];

    /** @return array<string, Rule> By id. */
    public static function bundled(): array
    {
        return [
            ...self::group(Group::Php, self::EVERYWHERE, self::PHP),
            ...self::group(Group::Command, self::EVERYWHERE, self::COMMAND),
            ...self::group(Group::Traversal, self::INPUT, self::TRAVERSAL),
            ...self::group(Group::FileProbe, ['path'], self::FILE_PROBE),
            ...self::group(Group::Scanner, ['agent'], self::SCANNER),
            ...self::group(Group::Sql, self::EVERYWHERE, self::SQL),
            ...self::group(Group::Script, self::EVERYWHERE, self::SCRIPT),
            ...self::group(Group::Rest, self::INPUT, self::REST),
        ];
    }

    private const SQL = [
        'sql-union' => '(?:[\'"`)]\s*+|\d\s*+|\x1e\s*+|\bnull\s++)union[\s(]++(?:(?:all|distinct)[\s(]++)?select'
            . '(?:[\s(]*+(?:[\d\'"@*]|null\b)|[\s(]++[\w.]++(?:\(|\s*+,|\s++from\b))',
        'sql-tautology' => '[\'"][\s)]*+(?:or\b|and\b|\|\||&&)[\s(]*+'
            . '(?:\d++\s*+(?:=|<>|!=)\s*+\d|([\'"])\w{0,30}+\1\s*+(?:=|like\b)\s*+[\'"]|(?:true|1)\s*+(?:--|#))',
        'sql-numeric-test' => '\x1e-?\d++[\s)]++(?:or|and)[\s(]++'
            . '(?:\d++\s*+(?:=|<>|!=)\s*+[\d(]|select\s|ascii\(|substr)',
        'sql-delay' => '(?:\b(?:and|or|xor|select|by)[\s(]++|\|\|\s*+|\bif\([^\x1e]{1,80}?,\s*+)'
            . '(?:(?:pg_)?sleep\(\s*+[\d.]++\s*+\)|benchmark\(\s*+\d++\s*+,)|\bwaitfor\s++delay\s++\'\d',
        'sql-error' => '\b(?:extractvalue|updatexml|gtid_subset)\s*+\([^\x1e]{0,40}?\bconcat(?:_ws)?\s*+\(',
        'sql-catalogue' => '\bselect\b[^\x1e]{1,200}?\bfrom[\s(`]++(?:information_schema`?\.|mysql\.user\b)'
            . '|\(\s*+select\s[^\x1e]{0,100}?\buser_pass\b',
        'sql-stacked' => '(?:[\'"]|\x1e\d++)[\s)]*+;\s*+'
            . '(?:drop\s++(?:table|database)\s|insert\s++into\s++[\w`]++\s*+(?:\(|values|set)'
            . '|delete\s++from\s++[\w`]++\s*+(?:;|--|where\b)|update\s++[\w`]++\s++set\s++[\w`]++\s*+=|exec\s++xp_)',
        'sql-file' => '\binto\s++(?:out|dump)file\s++[\'"]|\bload_file\s*+\(\s*+(?:[\'"]/|0x)',
        'sql-cut-off' => '\x1e[\w@.-]{1,60}+\'\)*+\s*+(?:order\s++by\s++\d++\s*+)?(?:--[\s-]*+|#)\x1e',
    ];

    private const SCRIPT = [
        'script-tag' => '<script(?:[\s/][^>\x1e]{0,300}?\bsrc\s*+='
            . '|(?:[\s/][^>\x1e]{0,300}+)?>[^\x1e]{0,300}?(?:[\w\]][(`]|</script))',
        'script-handler' => '<[a-z][^>\x1e]{0,500}?[\s/"\']on[a-z]{3,30}+\s*+=',
        'script-attribute' => '["\'][\s/]*+(?:autofocus\s++)?'
            . 'on(?:error|load|focus\w*+|click|toggle|(?:mouse|pointer|key|animation)\w++)\s*+=',
        'script-url' => '(?:\x1e|=\s*+["\']?)\s*+j\s*+a\s*+v\s*+a\s*+s\s*+c\s*+r\s*+i\s*+p\s*+t\s*+:'
            . '\s*+(?:[\w.$\[\]\']++[(`=]|//)',
        'script-frame' => '<(?:iframe|object|embed)\b[^>\x1e]{0,300}?(?:\bsrcdoc\s*+=|data:text/html)',
    ];

    private const TRAVERSAL = [
        'traversal-climb' => '\x1e[\w./\\\\-]{0,100}?(?:\.{2,4}+[/\\\\]++){3}[^\s\x1e]*+\x1e',
        'traversal-secret' => '\x1e[^\s\x1e]{0,200}?(?:\.\.[/\\\\]++|file://++)'
            . '(?:wp-config\.php|etc/(?:passwd|shadow)|proc/self/|windows[/\\\\]win\.ini|\.env\b|\.ssh/)',
        'traversal-null-byte' => '\x1e[\w./-]{1,200}+\x00(?:\.\w{2,4})?\x1e',
    ];

    private const FILE_PROBE = [
        'probe-web-shell' => '/(?:c99|r57|wso\d*+|b374k|alfa(?:-rex|new)?|indoxploit|wp-vcd|webshell)\.php',
        'probe-test-runner' => '/phpunit/[^\x1e]{0,60}?eval-stdin\.php',
        'probe-cgi' => '/cgi-bin/[^\x1e]{0,100}?/bin/(?:ba)?sh\b',
    ];

    private const COMMAND = [
        'command-chain' => '(?:\x1e[^\s\x1e]{0,100}?(?:\s?(?:[;|]|&&|\$\()|[`\n])\s*+)(?:/(?:usr/)?bin/)?'
            . '(?:(?:cat|head|tail)\s++/etc/(?:passwd|shadow)'
            . '|(?:wget|curl)\s++(?:-\S++\s++){0,5}(?:https?://|\d++\.\d++\.)'
            . '|(?:whoami|uname\s++-a)\s*+[;|`)#\x1e])',
        'command-substitution' => '\$\((?:id|whoami)\)\x1e|\$\{IFS\}',
        'command-reverse-shell' => '>&\s*+/dev/tcp/[\w.-]++/\d|\bnc\s[^\x1e]{0,60}?-e\s++/bin/(?:ba)?sh\b',
        'command-shellshock' => '\x1e\(\)\s*+\{\s*+[:_]\s*+;\s*+\}\s*+[;>]',
        'command-jndi' => '\$\{(?:jndi:(?:ldaps?|rmi|dns|iiop)://|\$\{(?:lower:|upper:|::-)j)',
    ];

    private const PHP = [
        'php-backdoor' => '\b(?:eval|assert|system|passthru|shell_exec|exec|popen)\s*+\(\s*+@?'
            . '(?:\$_(?:GET|POST|REQUEST|COOKIE)\s*+\[|(?:base64_decode|gzinflate|str_rot13)\s*+\(\s*+[\'"$\w])',
        'php-code' => '\x1e\s*+<\?(?:php\s|=)\s*+@?'
            . '(?:(?:system|passthru|shell_exec|eval|phpinfo)\s*+\(|(?:echo|die|print)[\s(]++md5\()',
        'php-wrapper' => '\x1e(?:php://filter/[^\s\x1e]{0,2000}?resource=|(?:phar|expect)://\S|data://text/plain[;,])',
        'php-object' => '(?:\x1e|[;{])[OC]:\+?\d++:"[\w\\\\]++":\d++:\{',
        'php-cgi-option' => '[-\xad]d[\s+]*+(?:allow_url_include|auto_prepend_file)\b',
        'php-callback' => '\binvokefunction\x1e[^\n]{0,60}?\bcall_user_func_array\b',
    ];

    private const SCANNER = [
        'scanner-agent' => '\b(?:sqlmap|nikto|wpscan|nuclei|masscan|zgrab|acunetix|netsparker|dirbuster|gobuster'
            . '|feroxbuster|wfuzz|havij|nmap scripting engine|fuzz faster u fool)\b',
    ];

    private const REST = [
        'rest-prototype' => '\x1e__proto__(?:\x1e|[\[.])|\[__proto__\]|\bconstructor\]?\[prototype\]',
        'rest-nested-batch' => '\x1epath\x1e/++batch/v1\b',
    ];

    /**
     * @param list<string> $targets
     * @param array<string, string> $patterns
     * @return array<string, Rule>
     */
    private static function group(Group $group, array $targets, array $patterns): array
    {
        $rules = [];
        foreach ($patterns as $id => $pattern) {
            $rules[$id] = ['group' => $group->value, 'targets' => $targets, 'pattern' => "~$pattern~i"];
        }
        return $rules;
    }
}
