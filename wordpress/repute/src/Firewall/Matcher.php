<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Closure;

/**
 * Judges a request, for the engine and for the guard alike. Uses nothing of WordPress.
 *
 * @psalm-import-type Rule from Rules
 * @psalm-type Scope = array{rule: string, group: string, path: string}
 */
final class Matcher
{
    /** @var list<Scope>|null */
    private ?array $scopes = null;

    /**
     * @param array<array-key, Rule> $rules
     * @param Closure(): list<Scope> $exceptions Called only once a rule has matched.
     */
    public function __construct(private readonly array $rules, private readonly Closure $exceptions)
    {
    }

    /**
     * The first match that no exception covers.
     *
     * @param array<string, string> $parts
     */
    public function match(array $parts, string $path): ?Hit
    {
        foreach ($parts === [] ? [] : $this->rules as $id => $rule) {
            foreach ($rule['targets'] as $target) {
                $text = $parts[$target] ?? '';
                // A pattern that is broken, or runs into PCRE's limits, gives false and is passed over.
                if ($text !== '' && @preg_match($rule['pattern'], $text) === 1) {
                    $hit = new Hit((string) $id, $rule['group'], $target, $path);
                    if (!$this->isExcepted($hit)) {
                        return $hit;
                    }
                }
            }
        }
        return null;
    }

    private function isExcepted(Hit $hit): bool
    {
        // The web server resolves dot segments, so such a path may end anywhere.
        $path = str_contains($hit->path, '/../') ? '/' : $hit->path;
        foreach ($this->scopes ??= ($this->exceptions)() as $scope) {
            $isForRule = in_array($scope['rule'], ['', $hit->rule], true)
                && in_array($scope['group'], ['', $hit->group], true);
            $isForPath = str_ends_with($scope['path'], '$')
                ? $hit->path . '$' === $scope['path']
                : str_starts_with($path, $scope['path']);
            if ($isForRule && $isForPath) {
                return true;
            }
        }
        return false;
    }
}
