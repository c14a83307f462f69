<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Clock;
use Repute\Http\Visitor;
use Repute\Settings\Settings;
use Repute\Storage\Database;
use Repute\Storage\Row;
use Repute\Storage\Where;
use WP_User;

/** Browsers in which a user has passed the factor and asked not to be asked again. */
final class TrustedDevices
{
    public function __construct(
        private readonly Database $database,
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Clock $clock,
    ) {
    }

    public function days(): int
    {
        return $this->settings->int('2fa_trust_days');
    }

    public function trust(WP_User $user): void
    {
        if ($this->days() === 0) {
            return;
        }
        $token = bin2hex(random_bytes(32));
        $expires = $this->clock->now() + $this->days() * 86_400;
        $this->database->execute('DELETE FROM {trusted_devices} WHERE token_hash = ?', [self::presented($user)]);
        $this->database->insert('trusted_devices', [
            'user_id' => $user->ID,
            'token_hash' => hash('sha256', $token),
            'label' => TrustedDevice::label($this->visitor->userAgent()),
            'address' => (string) $this->visitor->address(),
            'created_at' => $this->clock->datetime(),
            'last_used_at' => $this->clock->datetime(),
            'expires_at' => Clock::format($expires),
        ]);
        Cookie::set("device-{$user->ID}", $token, $expires);
    }

    public function recognise(WP_User $user): bool
    {
        $where = $this->current($user)->equals('token_hash', self::presented($user));
        $id = $this->database->number("SELECT id FROM {trusted_devices} WHERE {$where->sql}", $where->values);
        if ($id !== 0) {
            $sql = 'UPDATE {trusted_devices} SET last_used_at = ?, address = ? WHERE id = ?';
            $this->database->tryExecute($sql, [$this->clock->datetime(), (string) $this->visitor->address(), $id]);
        }
        return $id !== 0;
    }

    /** @return list<TrustedDevice> */
    public function of(WP_User $user): array
    {
        $where = $this->current($user);
        return array_map(static fn (Row $row): TrustedDevice => new TrustedDevice(
            $row->int('id'),
            $row->string('label'),
            $row->string('address'),
            $row->time('last_used_at'),
            $row->time('expires_at'),
        ), $this->database->rows("SELECT * FROM {trusted_devices} WHERE {$where->sql} ORDER BY id", $where->values));
    }

    /** Without an id, all of the user's. */
    public function revoke(int $userId, ?int $id = null): int
    {
        return $this->database->purge('trusted_devices', 'user_id = ? AND id = COALESCE(?, id)', [$userId, $id]);
    }

    public function purge(): void
    {
        $this->database->purge('trusted_devices', 'expires_at <= ?', [$this->clock->datetime()]);
    }

    /** A shortened setting also shortens the trust given before. */
    private function current(WP_User $user): Where
    {
        return new Where(
            'user_id = ? AND expires_at > ? AND created_at > ?',
            [$user->ID, $this->clock->datetime(), $this->clock->datetime(-$this->days() * 86_400)],
        );
    }

    private static function presented(WP_User $user): string
    {
        return hash('sha256', Cookie::get("device-{$user->ID}"));
    }
}
