<?php

declare(strict_types=1);

namespace Repute\Sensors;

use IXR_Message;
use Repute\Hook;
use Repute\Http\Refusal;
use Repute\Settings\Settings;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/** Reads the request itself: core announces no call inside a multicall, and no filter can remove that method. */
final class XmlRpcSensor
{
    public function __construct(
        private readonly Dispatcher $dispatcher,
        private readonly Settings $settings,
        private readonly Refusal $refusal,
        private readonly Stats $stats,
    ) {
    }

    /** The last hook before the request is served, and the first at which core's parser is loaded. */
    #[Hook('wp_xmlrpc_server_class')]
    public function watch(mixed $serverClass): mixed
    {
        if (($_SERVER['REQUEST_METHOD'] ?? '') !== 'POST') {
            return $serverClass;
        }
        $message = new IXR_Message(trim((string) file_get_contents('php://input')));
        $isMulticall = $message->parse() === true && $message->methodName === 'system.multicall';
        $calls = $isMulticall ? max(1, count((array) (((array) $message->params)[0] ?? []))) : 1;
        add_action('shutdown', fn () => $this->count($calls), 0, 0);
        if ($isMulticall && !$this->settings->bool('xmlrpc_multicall')) {
            $this->refusal->deny('xmlrpc_multicall', ['calls' => $calls]);
        }
        return $serverClass;
    }

    private function count(int $calls): void
    {
        if (!is_user_logged_in() && $this->dispatcher->countVisitor(Event::XmlRpcAbuse, weight: $calls)) {
            $this->stats->add(Metric::XmlRpcAbuse);
        }
    }
}
