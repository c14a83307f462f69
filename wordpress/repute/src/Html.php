<?php

declare(strict_types=1);

namespace Repute;

use Closure;
use Stringable;

/** Markup that is safe by construction: a string given to it is text, whatever it holds. */
final class Html implements Stringable
{
    /** @param array<string, string|int|bool|null> $attributes */
    private function __construct(
        private readonly string $content,
        private readonly string $tag = '',
        private readonly array $attributes = [],
    ) {
    }

    /** @param string $selector A tag and its classes, such as `p.description`. */
    public static function of(string $selector, self|string|int|null ...$children): self
    {
        $classes = explode('.', $selector);
        $class = implode(' ', array_slice($classes, 1));
        return new self((string) self::join(...$children), $classes[0], ['class' => $class === '' ? null : $class]);
    }

    public static function join(self|string|int|null ...$parts): self
    {
        $markup = static fn (self|string|int|null $part): string
            => $part instanceof self ? (string) $part : self::escape((string) $part);
        return new self(implode('', array_map($markup, $parts)));
    }

    /** @param Closure(): mixed $print Prints markup that it has escaped itself, as WordPress's functions do. */
    public static function printedBy(Closure $print): self
    {
        ob_start();
        $print();
        return new self((string) ob_get_clean());
    }

    /** @param array<string, string|int|bool|null> $attributes False and null leave an attribute out. */
    public function with(array $attributes): self
    {
        return new self($this->content, $this->tag, [...$this->attributes, ...$attributes]);
    }

    public function print(): void
    {
        echo (string) $this;
    }

    public function __toString(): string
    {
        if ($this->tag === '') {
            return $this->content;
        }
        $start = $this->tag;
        foreach ($this->attributes as $name => $value) {
            $start .= match (true) {
                $value === null, $value === false => '',
                $value === true => " $name",
                $name === 'href', $name === 'action' => " $name=\"" . esc_url((string) $value) . '"',
                default => " $name=\"" . self::escape((string) $value) . '"',
            };
        }
        return in_array($this->tag, ['br', 'hr', 'input'], true) ? "<$start>" : "<$start>$this->content</$this->tag>";
    }

    /** Unlike esc_html(), it shows an entity as it was typed, and keeps text with an invalid byte. */
    private static function escape(string $text): string
    {
        return htmlspecialchars($text, ENT_QUOTES | ENT_SUBSTITUTE, 'UTF-8');
    }
}
