<?php

declare(strict_types=1);

namespace Repute\Firewall;

/** A rule that matched. It holds nothing of the matched text, which may be private. */
final class Hit
{
    public function __construct(
        public readonly string $rule,
        public readonly string $group,
        public readonly string $target,
        public readonly string $path,
    ) {
    }

    /** @return array<string, string> */
    public function details(): array
    {
        return ['rule' => $this->rule, 'group' => $this->group, 'target' => $this->target, 'path' => $this->path];
    }
}
