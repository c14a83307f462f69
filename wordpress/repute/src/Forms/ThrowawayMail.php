<?php

declare(strict_types=1);

namespace Repute\Forms;

use Repute\Http\Refusal;
use Repute\Http\Visitor;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Settings\Settings;

final class ThrowawayMail
{
    public function __construct(
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Refusal $refusal,
        private readonly Log $log,
    ) {
    }

    /** @return string|null Why a sign-up with this address is refused, as HTML. */
    public function problem(mixed $email): ?string
    {
        $action = $this->settings->string('throwaway_mail_action');
        $host = '.' . strtolower(substr((string) strrchr(is_string($email) ? $email : '', '@'), 1));
        $isUnder = static fn (string $domain): bool => str_ends_with($host, '.' . strtolower($domain));
        $domain = current(array_filter($this->settings->list('throwaway_mail_domains'), $isUnder));
        if ($action === 'allow' || !is_string($domain)) {
            return null;
        }
        $this->log->add('throwaway_mail', $this->visitor->address(), Severity::Low, ['domain' => $domain]);
        return $action === 'refuse' && $this->refusal->applies()
            ? esc_html__('Please use a permanent e-mail address.', 'repute')
            : null;
    }
}
