<?php

declare(strict_types=1);

namespace ReputePro\Computation;

use Repute\Clock;
use Repute\Hook;
use Repute\Http\Caching;
use Repute\Http\Visitor;
use Repute\Sensors\Attempts;
use Repute\Settings\Settings;
use ReputePro\AddOn;

/** Makes each form cost its sender some work. Pages hold only the route's address, so they can be cached. */
final class Check
{
    private const FIELD = 'repute_computation';
    private const SCRIPT = 'repute-computation';

    /** One request may be asked about several surfaces, and can spend its answer only once. */
    private ?bool $isSolved = null;

    public function __construct(
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Attempts $attempts,
        private readonly Clock $clock,
    ) {
    }

    #[Hook('repute_form_proof_enqueued')]
    public function addScript(): void
    {
        if ($this->isOn() && !wp_script_is(self::SCRIPT)) {
            $source = plugins_url('assets/computation.js', AddOn::file());
            wp_enqueue_script(self::SCRIPT, $source, [], AddOn::VERSION, true);
            wp_localize_script(self::SCRIPT, 'reputeComputation', ['url' => rest_url('repute/v1/computation/task')]);
        }
    }

    #[Hook('rest_api_init')]
    public function addRoute(): void
    {
        if ($this->isOn()) {
            $route = ['methods' => 'POST', 'permission_callback' => '__return_true', 'callback' => $this->issue(...)];
            register_rest_route('repute/v1', '/computation/task', $route);
        }
    }

    /** @param array<array-key, mixed> $fields */
    #[Hook('repute_form_proof_accepted')]
    public function judge(mixed $isAccepted, string $surface, array $fields): mixed
    {
        return $this->isOn() && !($this->isSolved ??= $this->spend($fields[self::FIELD] ?? null)) ? false : $isAccepted;
    }

    private function isOn(): bool
    {
        return $this->settings->bool('computation_enabled');
    }

    /** @return array{task: string, bits: int, expires_in: int} */
    private function issue(): array
    {
        Caching::forbid();
        // Browsers have no hash API without HTTPS. The site's address decides, or bots would ask over HTTP.
        $task = Task::issue(wp_is_home_url_using_https() ? $this->difficulty() : 0, $this->clock->now());
        return ['task' => (string) $task, 'bits' => $task->bits, 'expires_in' => Task::SECONDS];
    }

    private function difficulty(): int
    {
        $network = (string) $this->visitor->address()?->network();
        $doublings = strlen(decbin($this->attempts->add($network, 'computation_task', Task::SECONDS))) - 1;
        return min($this->settings->int('computation_bits') + $doublings, $this->settings->int('computation_max_bits'));
    }

    private function spend(mixed $answer): bool
    {
        $task = is_string($answer) ? Task::solvedBy($answer, $this->clock->now()) : null;
        return $task !== null && $this->attempts->isFirst("task:$task->id", 'computation_answer', Task::SECONDS);
    }
}
