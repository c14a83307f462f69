<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Clock;
use Repute\TwoFactor\Methods\Method;
use Repute\TwoFactor\Methods\Prompt;
use Repute\TwoFactor\Methods\Recovery;
use WP_User;

/** The one path by which methods are added and removed. Callers make sure that the user may. */
final class Enrolment
{
    private const SETUP_SECONDS = 900;

    public function __construct(
        private readonly Factors $factors,
        private readonly Recovery $recovery,
        private readonly Roles $roles,
        private readonly Store $store,
        private readonly Vault $vault,
        private readonly Clock $clock,
        private readonly Challenges $challenges,
        private readonly Sessions $sessions,
        private readonly Journal $journal,
    ) {
    }

    /**
     * @param string $owner A secret of the browser that asks. No other sees or finishes this set-up.
     * @throws Refused
     */
    public function begin(WP_User $user, string $owner, string $methodId, string $input): void
    {
        $method = $this->factors->offered()[$methodId] ?? throw Refused::unavailableMethod();
        $draft = $method->draft($user, $this->factors->record($user, $method), $input);
        $this->store->set($user, 'setup', [
            'owner' => hash('sha256', $owner),
            'method' => $methodId,
            'until' => $this->clock->now() + self::SETUP_SECONDS,
            'draft' => $this->vault->seal($user, (string) json_encode($draft)),
        ]);
    }

    /** What to show for the set-up under way, if there is one. */
    public function prompt(WP_User $user, string $owner, string $methodId): ?Prompt
    {
        $draft = $this->draft($user, $owner, $methodId);
        return $draft === null ? null : ($this->factors->offered()[$methodId] ?? null)?->setupPrompt($user, $draft);
    }

    /**
     * @return Prompt|null The recovery codes, if this was the user's first method.
     * @throws Refused
     */
    public function finish(WP_User $user, string $owner, string $methodId, string $answer, string $name): ?Prompt
    {
        $method = $this->factors->offered()[$methodId] ?? throw Refused::unavailableMethod();
        $this->store->exclusively($user, function () use ($user, $owner, $method, $answer, $name): void {
            $draft = $this->draft($user, $owner, $method->id())
                ?? throw new Refused(__('This set-up has expired or is already finished.', 'repute'));
            $record = $method->confirm($user, $this->factors->record($user, $method), $draft, $answer, $name);
            $this->activate($user, $method, $record ?? throw new Refused($method->failure()));
        });
        return $this->factors->record($user, $this->recovery) === [] ? $this->renewRecoveryCodes($user) : null;
    }

    /** @throws Refused */
    public function renewRecoveryCodes(WP_User $user): Prompt
    {
        if (!$this->factors->protect($user)) {
            throw new Refused(__('Set up another method first.', 'repute'));
        }
        $draft = $this->recovery->draft($user, [], '');
        $this->activate($user, $this->recovery, $this->recovery->confirm($user, [], $draft, '', ''));
        return $this->recovery->setupPrompt($user, $draft);
    }

    /**
     * Sessions and logins that began without the new method end here.
     *
     * @param array<array-key, mixed> $record
     */
    public function activate(WP_User $user, Method $method, array $record): void
    {
        $this->store->exclusively($user, function () use ($user, $method, $record): void {
            $this->factors->save($user, $method, $record);
            $this->store->set($user, 'setup', []);
            $this->challenges->closeAll($user);
        });
        if ($method !== $this->recovery) {
            $this->sessions->endOthers($user);
        }
        $this->journal->enabled($user, $method);
        do_action('repute_2fa_method_enabled', $user->ID, $method->id());
    }

    /**
     * @param string $item One of the method's `items()`.
     * @throws Refused
     */
    public function remove(WP_User $user, string $methodId, string $item): void
    {
        $this->store->exclusively($user, function () use ($user, $methodId, $item): void {
            $method = $this->factors->enrolled($user)[$methodId] ?? throw Refused::unavailableMethod();
            $rest = $method->without($this->factors->record($user, $method), $item);
            $records = array_filter(array_replace($this->factors->records($user), [$methodId => $rest]));
            $isLast = array_diff_key($records, [Recovery::ID => true]) === [];
            if ($isLast && $this->roles->requireFactor($user)) {
                throw new Refused(__('Your account needs a second factor. Set up another method first.', 'repute'));
            }
            $this->factors->replace($user, $isLast ? [] : $records);
            $this->journal->removed($user, $method);
        });
        do_action('repute_2fa_method_removed', $user->ID, $methodId);
    }

    /** @throws Refused */
    public function prefer(WP_User $user, string $methodId): void
    {
        $this->store->exclusively($user, function () use ($user, $methodId): void {
            $records = $this->factors->records($user);
            $first = [$methodId => $records[$methodId] ?? throw Refused::unavailableMethod()];
            $this->factors->replace($user, $first + $records);
        });
    }

    /** @return array<array-key, mixed>|null */
    private function draft(WP_User $user, string $owner, string $methodId): ?array
    {
        $setup = $this->store->get($user, 'setup');
        $isCurrent = hash_equals((string) ($setup['owner'] ?? ''), hash('sha256', $owner))
            && ($setup['method'] ?? null) === $methodId
            && (int) ($setup['until'] ?? 0) > $this->clock->now();
        $json = $isCurrent ? $this->vault->open($user, $setup['draft'] ?? null) : null;
        return $json === null ? null : (array) json_decode($json, true);
    }
}
