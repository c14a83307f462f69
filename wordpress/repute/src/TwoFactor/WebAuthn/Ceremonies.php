<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

use Repute\Http\Visitor;
use Repute\Log\Log;
use Repute\Log\Severity;
use WP_User;

/**
 * Registration and authentication after WebAuthn level 2, section 7. Options and answers are in the
 * JSON form of level 3. Attestation is neither asked for nor read: any make of authenticator will do.
 */
final class Ceremonies
{
    private const CREATE = 'webauthn.create';
    private const GET = 'webauthn.get';
    private const MAX_ANSWER = 32_768;
    private const MAX_ID = 1023;

    public function __construct(
        private readonly Nonces $nonces,
        private readonly Log $log,
        private readonly Visitor $visitor,
    ) {
    }

    /**
     * @param array<string, Credential> $existing
     * @return array<string, mixed>
     */
    public function creationOptions(WP_User $user, string $handle, array $existing): array
    {
        $parameters = static fn (Algorithm $algorithm): array => ['type' => 'public-key', 'alg' => $algorithm->value];
        return [
            'challenge' => $this->nonces->issue($user, self::CREATE),
            'timeout' => Nonces::SECONDS * 1000,
            'rp' => ['id' => RelyingParty::id(), 'name' => wp_specialchars_decode(get_bloginfo('name'), ENT_QUOTES)],
            'user' => ['id' => $handle, 'name' => $user->user_login, 'displayName' => $user->display_name],
            'pubKeyCredParams' => array_map($parameters, Algorithm::cases()),
            'excludeCredentials' => self::descriptors($existing),
            'authenticatorSelection' => ['userVerification' => RelyingParty::userVerification()],
            'attestation' => 'none',
        ];
    }

    /**
     * @param array<string, Credential> $keys
     * @return array<string, mixed>
     */
    public function requestOptions(WP_User $user, array $keys): array
    {
        return [
            'challenge' => $this->nonces->issue($user, self::GET),
            'timeout' => Nonces::SECONDS * 1000,
            'rpId' => RelyingParty::id(),
            'allowCredentials' => self::descriptors($keys),
            'userVerification' => RelyingParty::userVerification(),
        ];
    }

    public function register(WP_User $user, string $answer, string $name, int $now): ?Credential
    {
        try {
            $response = (array) (self::json($answer)['response'] ?? []);
            $this->clientData($user, self::CREATE, $response);
            $attestation = new Cbor(Base64Url::decode($response['attestationObject'] ?? null));
            $bytes = $attestation->map()['authData'] ?? null;
            $attestation->end();
            $data = AuthenticatorData::read(is_string($bytes) ? $bytes : '');
            Rejected::unless($data->credentialId !== '' && strlen($data->credentialId) <= self::MAX_ID, 'credential');
            $number = $data->key[3] ?? null;
            $algorithm = Algorithm::tryFrom(is_int($number) ? $number : 0) ?? throw new Rejected('algorithm');
            $id = Base64Url::encode($data->credentialId);
            $publicKey = $algorithm->publicKey($data->key);
            return new Credential($id, $name, RelyingParty::id(), $algorithm->value, $publicKey, $data->counter, $now);
        } catch (Rejected $rejection) {
            $this->note($user, $rejection);
            return null;
        }
    }

    /**
     * @param array<string, Credential> $keys The user's.
     * @return Credential|null The key that answered, with its new counter.
     */
    public function authenticate(WP_User $user, string $answer, string $handle, array $keys): ?Credential
    {
        try {
            $credential = self::json($answer);
            $response = (array) ($credential['response'] ?? []);
            $clientData = $this->clientData($user, self::GET, $response);
            $id = Base64Url::encode(Base64Url::decode($credential['id'] ?? null));
            $key = $keys[$id] ?? throw new Rejected('owner');
            Rejected::unless(in_array($response['userHandle'] ?? '', ['', $handle], true), 'owner');
            $bytes = Base64Url::decode($response['authenticatorData'] ?? null);
            $data = AuthenticatorData::read($bytes);
            $signature = Base64Url::decode($response['signature'] ?? null);
            Rejected::unless($key->hasSigned($bytes . hash('sha256', $clientData, true), $signature), 'signature');
            return $key->countedTo($data->counter);
        } catch (Rejected $rejection) {
            $this->note($user, $rejection);
            return null;
        }
    }

    /**
     * @param array<array-key, mixed> $response
     * @return string Its bytes, once they have passed.
     */
    private function clientData(WP_User $user, string $type, array $response): string
    {
        $bytes = Base64Url::decode($response['clientDataJSON'] ?? null);
        $data = self::json($bytes);
        $nonce = $data['challenge'] ?? null;
        Rejected::unless(is_string($nonce) && $this->nonces->spend($user, $type, $nonce), 'challenge');
        Rejected::unless(($data['type'] ?? null) === $type, 'type');
        Rejected::unless(in_array($data['origin'] ?? null, RelyingParty::origins(), true), 'origin');
        Rejected::unless(($data['crossOrigin'] ?? false) === false, 'origin');
        return $bytes;
    }

    /** The user learns only that it failed. The administrator needs the cause, above all after a move. */
    private function note(WP_User $user, Rejected $rejection): void
    {
        $details = ['kind' => $rejection->getMessage()];
        $this->log->add('2fa_passkey_rejected', $this->visitor->address(), Severity::Medium, $details, $user->ID);
    }

    /** @return array<array-key, mixed> */
    private static function json(string $text): array
    {
        $value = strlen($text) <= self::MAX_ANSWER ? json_decode($text, true, 8) : null;
        return is_array($value) ? $value : throw new Rejected('encoding');
    }

    /**
     * @param array<string, Credential> $keys
     * @return list<array{type: string, id: string}>
     */
    private static function descriptors(array $keys): array
    {
        $describe = static fn (Credential $key): array => ['type' => 'public-key', 'id' => $key->id];
        return array_map($describe, array_values($keys));
    }
}
