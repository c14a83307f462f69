<?php

declare(strict_types=1);

namespace Repute\Settings;

enum Type: string
{
    case Boolean = 'boolean';
    case Integer = 'integer';
    case Text = 'text';
    /** Text that is never shown or sent anywhere again. */
    case Secret = 'secret';
    case Url = 'url';
    /** One of the setting's choices. */
    case Choice = 'choice';
    /** Any number of the setting's choices. */
    case Choices = 'choices';
    /** A list of texts, typed one a line or with commas. */
    case Lines = 'lines';
    /** A list of addresses and CIDR ranges. */
    case Ranges = 'ranges';

    public function isList(): bool
    {
        return in_array($this, [self::Choices, self::Lines, self::Ranges], true);
    }
}
