<?php

declare(strict_types=1);

namespace Repute\Forms;

use Repute\Http\Refusal;
use Repute\Http\Visitor;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Reputation\Screening;
use Repute\Sensors\Dispatcher;
use Repute\Sensors\Event;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/** Judges a submitted form, once for each request however often it is asked. */
final class Judge
{
    private const CATEGORIES = ['comment' => [39], 'register' => [41]];

    /** @var array<string, Verdict> */
    private array $verdicts = [];

    /** @var array<string, true> */
    private array $logged = [];

    public function __construct(
        private readonly Markup $markup,
        private readonly Screening $screening,
        private readonly Dispatcher $dispatcher,
        private readonly Visitor $visitor,
        private readonly Refusal $refusal,
        private readonly Stats $stats,
        private readonly Log $log,
    ) {
    }

    public function verdict(string $surface): Verdict
    {
        return $this->verdicts[$surface] ??= $this->markup->covers($surface) ? $this->judge($surface) : Verdict::Absent;
    }

    public function passes(string $surface, bool $strict): bool
    {
        $this->screening->checkForm($surface);
        $verdict = $this->verdict($surface);
        if (!$this->markup->covers($surface) || $verdict->passes($strict)) {
            return true;
        }
        $isRefused = $this->refusal->applies();
        if (!isset($this->logged[$surface])) {
            $this->logged[$surface] = true;
            $details = ['context' => 'form', 'surface' => $surface, 'verdict' => $verdict->value];
            $event = $isRefused ? 'form_refused' : 'would_deny';
            $this->log->add($event, $this->visitor->address(), Severity::Low, $details);
        }
        return !$isRefused;
    }

    private function judge(string $surface): Verdict
    {
        $fields = self::submitted();
        $verdict = Verdict::of($fields, Markup::TRAP, $this->markup->proofName());
        if ($verdict === Verdict::Tripped) {
            $this->stats->add(Metric::Spam);
            $categories = self::CATEGORIES[$surface] ?? [];
            $this->dispatcher->countVisitor(Event::FormSpam, ['surface' => $surface], categories: $categories);
        }
        $isVetoed = $verdict === Verdict::Proved
            && apply_filters('repute_form_proof_accepted', true, $surface, $fields) === false;
        return $isVetoed ? Verdict::Failed : $verdict;
    }

    /** @return array<array-key, mixed> A script may send a form's fields as JSON. */
    private static function submitted(): array
    {
        return $_POST !== [] ? $_POST : (array) json_decode((string) file_get_contents('php://input'), true) + $_GET;
    }
}
