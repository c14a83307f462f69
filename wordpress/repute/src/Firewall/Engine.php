<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Repute\Http\Path;
use Repute\Http\RestRoute;
use Repute\Http\Visitor;

/** The firewall inside WordPress. Unlike the guard, it can tell who is signed in. */
final class Engine
{
    /** A match in an XML-RPC body, whose sender is known only once the call has checked its password. */
    private ?Hit $awaitingLogin = null;

    public function __construct(private readonly Exceptions $exceptions, private readonly Visitor $visitor)
    {
    }

    public function inspect(): ?Hit
    {
        /** @var array<array-key, mixed> $post */
        $post = stripslashes_deep($_POST);
        $server = wp_array_slice_assoc($_SERVER, ['REQUEST_URI', 'HTTP_USER_AGENT', 'CONTENT_TYPE']);
        $request = Request::read(array_map(stripslashes_deep(...), $server), $post);
        $matcher = new Matcher(Policy::rules(), $this->exceptions->scopes(...));
        $hit = $matcher->match($request->head(), $request->path) ?? $this->inspectBody($matcher, $request);
        return $hit === null || Path::startsWithAny(RestRoute::current() ?? '', Policy::bypassRoutes()) ? null : $hit;
    }

    /** To be asked when an XML-RPC method is about to do its work. */
    public function inspectCall(): ?Hit
    {
        return current_user_can('edit_posts') ? null : $this->awaitingLogin;
    }

    private function inspectBody(Matcher $matcher, Request $request): ?Hit
    {
        $hit = $matcher->match($request->body(), $request->path);
        if ($hit !== null && defined('XMLRPC_REQUEST') && $request->isOnlyXml()) {
            $this->awaitingLogin = $hit;
            return null;
        }
        return $hit === null || $this->visitor->isEditor() || self::isEditorOnRest() ? null : $hit;
    }

    /** WordPress accepts an application password only once it has routed the request, which is too late. */
    private static function isEditorOnRest(): bool
    {
        if (RestRoute::current() === null) {
            return false;
        }
        $yes = static fn (): bool => true;
        add_filter('application_password_is_api_request', $yes);
        $user = (int) apply_filters('determine_current_user', false);
        remove_filter('application_password_is_api_request', $yes);
        return user_can($user, 'edit_posts');
    }
}
