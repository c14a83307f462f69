<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Repute\Clock;
use Repute\InvalidInput;
use Repute\Log\Entry;
use Repute\Storage\Database;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Text;
use Repute\Storage\Where;

final class Exceptions
{
    public function __construct(private readonly Database $database, private readonly Clock $clock)
    {
    }

    /**
     * Adding one that exists changes nothing.
     *
     * @return int Its id.
     * @throws InvalidInput
     */
    public function add(string $ruleId = '', string $group = '', string $pathPrefix = '', string $note = ''): int
    {
        $problem = match (true) {
            $ruleId . $group . $pathPrefix === '' => __('Name a rule, a group or a path.', 'repute'),
            preg_match('/^[a-z0-9_-]{0,64}$/D', $ruleId) !== 1 => __('There is no such rule.', 'repute'),
            $group !== '' && Group::tryFrom($group) === null => __('There is no such group of rules.', 'repute'),
            preg_match('~^(/[^\x00-\x1f]{0,254})?$~Du', $pathPrefix) !== 1
                => __('A path starts with a slash and has at most 255 characters.', 'repute'),
            default => null,
        };
        if ($problem !== null) {
            throw new InvalidInput($problem);
        }
        $scope = ['rule_id' => $ruleId, 'rule_group' => $group, 'path_prefix' => $pathPrefix];
        $sql = 'SELECT id FROM {waf_exceptions} WHERE rule_id = ? AND rule_group = ? AND BINARY path_prefix = ?';
        $rest = ['note' => Text::clean($note, 255), 'created_at' => $this->clock->datetime()];
        $id = $this->database->row($sql, array_values($scope))?->int('id')
            ?? $this->database->insert('waf_exceptions', [...$scope, ...$rest]);
        do_action('repute_waf_exceptions_changed');
        return $id;
    }

    /** Whether the log row is a firewall match that `addFor()` can except. */
    public function canAddFor(Entry $entry): bool
    {
        return isset($entry->details['rule'], $entry->details['path']);
    }

    /**
     * Excepts the row's rule on the row's path.
     *
     * @throws InvalidInput
     */
    public function addFor(Entry $entry): int
    {
        if (!$this->canAddFor($entry)) {
            throw new InvalidInput(__('This log row names no firewall rule.', 'repute'));
        }
        // As a prefix, the front page's path would be the whole site.
        $path = $entry->details['path'] === '/' ? '/$' : (string) $entry->details['path'];
        return $this->add((string) $entry->details['rule'], '', $path, $entry->reference);
    }

    public function remove(int $id): bool
    {
        $isRemoved = $this->database->execute('DELETE FROM {waf_exceptions} WHERE id = ?', [$id]) > 0;
        do_action('repute_waf_exceptions_changed');
        return $isRemoved;
    }

    /** @return list<array{rule: string, group: string, path: string}> As the matcher takes them. */
    public function scopes(): array
    {
        return array_map(static fn (RuleException $exception): array => [
            'rule' => $exception->ruleId,
            'group' => $exception->group,
            'path' => $exception->pathPrefix,
        ], array_map(RuleException::fromRow(...), $this->database->rows('SELECT * FROM {waf_exceptions}')));
    }

    /** @return Page<RuleException> */
    public function page(Listing $listing): Page
    {
        $where = (new Where())->search($listing->search, 'rule_id', 'rule_group', 'path_prefix', 'note');
        $sortable = ['created_at', 'rule_id', 'rule_group', 'path_prefix'];
        return $this->database->page('waf_exceptions', $where, $listing, $sortable, RuleException::fromRow(...));
    }
}
