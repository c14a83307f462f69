<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Repute\Blocks\Kind;
use Repute\Firewall\Group;
use Repute\Html;
use Repute\Log\Entry;
use Repute\Log\Severity;

/** How a log row reads. Its details come from visitors. */
final class LogCells
{
    public static function event(Entry $entry): Html
    {
        $repeats = $entry->occurrences > 1 ? Ui::badge('× ' . number_format_i18n($entry->occurrences)) : null;
        return Html::join(Html::of('strong', Entry::label($entry->eventType)), ' ', $repeats);
    }

    public static function severity(Severity $severity): Html
    {
        return Ui::badge($severity->label(), match ($severity) {
            Severity::Low => 'plain',
            Severity::Medium => 'warning',
            Severity::High, Severity::Critical => 'bad',
        });
    }

    public static function details(Entry $entry): Html
    {
        $items = [];
        foreach (self::readable($entry) as $label => $value) {
            // The isolation keeps a right-to-left override in one value from turning the others around.
            $items[] = Html::of('li', Html::of('span', "$label: "), Html::of('bdi', $value));
        }
        return Html::of('ul.repute-details', ...$items);
    }

    /** @return array<string, string> The details as plain text, by label. */
    public static function readable(Entry $entry): array
    {
        $labels = [
            'context' => __('Cause', 'repute'),
            'count' => __('Count', 'repute'),
            'group' => __('Attack', 'repute'),
            'kind' => __('Kind', 'repute'),
            'layer' => __('Layer', 'repute'),
            'path' => __('Path', 'repute'),
            'reason' => __('Reason', 'repute'),
            'referrer' => __('Referrer', 'repute'),
            'rule' => __('Rule', 'repute'),
            'surface' => __('Form', 'repute'),
            'target' => __('Found in', 'repute'),
            'threshold' => __('Threshold', 'repute'),
            'user' => __('Account', 'repute'),
            'user_agent' => __('User agent', 'repute'),
        ];
        $readable = [];
        foreach ($entry->details as $key => $value) {
            $text = is_scalar($value) ? (string) $value : (string) wp_json_encode($value);
            $readable[$labels[$key] ?? ucfirst(strtr((string) $key, '_', ' '))] = match ($key) {
                'context' => self::cause($text),
                'group' => Group::tryFrom($text)?->label() ?? $text,
                'kind' => Kind::tryFrom($text)?->label() ?? $text,
                'reason' => Entry::label($text),
                default => $text,
            };
        }
        return array_filter($readable, static fn (string $text): bool => $text !== '');
    }

    private static function cause(string $context): string
    {
        return match ($context) {
            'ip_block' => __('Blocked address', 'repute'),
            'reputation' => __('Reputation', 'repute'),
            'waf' => __('Firewall', 'repute'),
            'decoy' => __('Decoy', 'repute'),
            'fake_bot' => __('Fake crawler', 'repute'),
            'form' => __('Form check', 'repute'),
            'hidden_login' => __('Hidden login', 'repute'),
            'tor' => __('Tor exit', 'repute'),
            default => $context,
        };
    }
}
