<?php

declare(strict_types=1);

namespace Repute\Cli;

use Repute\Admin\JobRunner;
use Repute\Admin\ListEditor;
use Repute\Blocks\Blocklist;
use Repute\Blocks\Whitelist;
use Repute\Health\Checks;
use Repute\InvalidInput;
use Repute\Plugin;
use Repute\Reports\Queue;
use Repute\Reports\Status;
use Repute\Settings\Schema;
use Repute\Settings\Settings;
use Repute\Settings\Type;

/** What the commands do, knowing nothing of WP-CLI. Each gives the text to print, or throws InvalidInput. */
final class Operations
{
    public function __construct(
        private readonly ListEditor $editor,
        private readonly JobRunner $runner,
        private readonly Settings $settings,
        private readonly Schema $schema,
        private readonly Blocklist $blocklist,
        private readonly Whitelist $whitelist,
        private readonly Queue $queue,
        private readonly Checks $checks,
    ) {
    }

    public function status(): string
    {
        $lines = [
            'version: ' . Plugin::VERSION,
            "mode: {$this->settings->string('mode')}",
            "protection_level: {$this->settings->string('protection_level')}",
            "blocks: {$this->blocklist->count()}",
            "whitelist: {$this->whitelist->count()}",
            "reports_waiting: {$this->queue->count(Status::Pending)}",
        ];
        foreach ($this->checks->all() as $id => $check) {
            $lines[] = "$id: {$check->grade->value} ($check->title)";
        }
        return implode("\n", $lines);
    }

    public function block(string $address, string $reason = '', string $hours = ''): string
    {
        return $this->editor->block(ListEditor::range($address), $reason, $this->editor->endAfter($hours));
    }

    public function unblock(string $address): string
    {
        return $this->editor->unblock(ListEditor::range($address));
    }

    public function addToWhitelist(string $address, string $note = '', string $hours = ''): string
    {
        return $this->editor->whitelist(ListEditor::range($address), $note, $this->editor->endAfter($hours));
    }

    public function removeFromWhitelist(string $address): string
    {
        return $this->editor->removeFromWhitelist(ListEditor::range($address));
    }

    public function listSettings(): string
    {
        $line = fn (string $key): string => "$key: {$this->getSetting($key)}";
        return implode("\n", array_map($line, array_keys($this->schema->all())));
    }

    /** In the form that `setSetting()` takes. */
    public function getSetting(string $key): string
    {
        $setting = $this->schema->all()[$key] ?? throw new InvalidInput(__('There is no such setting.', 'repute'));
        $value = $this->settings->get($key);
        return match (true) {
            $setting->type === Type::Secret => $value === '' ? '' : '********',
            is_bool($value) => $value ? 'on' : 'off',
            default => implode(',', (array) $value),
        };
    }

    public function setSetting(string $key, string $value): string
    {
        $errors = $this->settings->update([$key => $value]);
        return $errors === []
            ? __('Settings saved.', 'repute')
            : throw new InvalidInput(implode(' ', $this->schema->describe($errors)));
    }

    public function runQueue(): string
    {
        return $this->runner->sendReports();
    }
}
