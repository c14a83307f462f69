<?php

declare(strict_types=1);

namespace Repute\Service;

use Repute\Settings\Settings;

final class Links
{
    public function __construct(private readonly Settings $settings)
    {
    }

    /**
     * A link to a page of the server; empty while no server is set. Every such link is made here.
     *
     * @param string $context Tells `repute_external_url` what the link is for.
     */
    public function url(string $context, string $path = '/'): string
    {
        $root = Client::root($this->settings->string('service_url'));
        return (string) apply_filters('repute_external_url', $root === '' ? '' : $root . $path, $context);
    }
}
