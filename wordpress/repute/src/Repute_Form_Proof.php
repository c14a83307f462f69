<?php

declare(strict_types=1);

use Repute\Forms\Judge;
use Repute\Forms\Markup;
use Repute\Plugin;

/** The form check for other plugins' and themes' forms. Add the surface through `repute_form_proof_adapters`. */
// phpcs:ignore PSR1.Classes.ClassDeclaration, Squiz.Classes.ValidClassName -- named in WordPress's manner
final class Repute_Form_Proof
{
    /** Prints the hidden field. Call it inside the form. */
    public static function field(string $surface): void
    {
        Plugin::api()->get(Markup::class)->printField($surface);
    }

    /** @param bool $strict False lets a form without the field pass, as one from an older cached page. */
    public static function passes(string $surface, bool $strict = true): bool
    {
        return Plugin::api()->get(Judge::class)->passes($surface, $strict);
    }

    /** @return string `proved`, `failed`, `tripped` or `absent`. */
    public static function check(string $surface): string
    {
        return Plugin::api()->get(Judge::class)->verdict($surface)->value;
    }
}
