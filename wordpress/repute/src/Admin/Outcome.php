<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\Html;

/** What an action tells the administrator, and where they go next. */
final class Outcome
{
    /**
     * @param string $kind success, warning or error.
     * @param list<string> $details
     * @param string|null $next Null for the page that the action came from.
     * @param bool $keepsForm Whether the form comes back as it was filled in.
     */
    public function __construct(
        public readonly string $message,
        public readonly string $kind = 'success',
        public readonly array $details = [],
        public readonly ?string $next = null,
        public readonly bool $keepsForm = false,
    ) {
    }

    /** @param list<string> $details */
    public static function error(string $message, array $details = []): self
    {
        return new self($message, 'error', $details, keepsForm: true);
    }

    public function notice(): ?Html
    {
        $items = array_map(static fn (string $detail): Html => Html::of('li', $detail), $this->details);
        return $this->message === '' ? null : Html::of(
            "div.notice.notice-$this->kind.repute-notice",
            Html::of('p', $this->message),
            $items === [] ? null : Html::of('ul', ...$items)->with(['tabindex' => 0]),
        )->with(['role' => $this->kind === 'error' ? 'alert' : 'status']);
    }
}
