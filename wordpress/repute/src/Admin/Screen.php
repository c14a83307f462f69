<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\Html;

/** A page of the plugin's menu. Add-ons list theirs with `repute_admin_screens`. */
interface Screen
{
    public static function title(): string;

    /** What stands below the heading. After a failed action, the input still holds what was typed. */
    public function render(Input $input): Html;

    /**
     * What the screen's forms and links can do. None is called before capability and nonce are checked.
     *
     * @return array<string, Closure(Input): Outcome> By the value of the field `action`. They may throw InvalidInput.
     */
    public function actions(): array;
}
