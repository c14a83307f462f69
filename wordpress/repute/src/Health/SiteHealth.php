<?php

declare(strict_types=1);

namespace Repute\Health;

use Repute\Admin\Access;
use Repute\Admin\Url;
use Repute\Admin\View\Ui;
use Repute\Hook;
use Repute\Html;

/** Shows the checks in WordPress's Site Health. */
final class SiteHealth
{
    public function __construct(private readonly Checks $checks)
    {
    }

    #[Hook('site_status_tests')]
    public function add(mixed $tests): mixed
    {
        if (!is_array($tests) || !current_user_can(Access::capability())) {
            return $tests;
        }
        $direct = (array) ($tests['direct'] ?? []);
        foreach ($this->checks->all() as $id => $check) {
            $direct["repute_$id"] = ['label' => $check->title, 'test' => static fn (): array => [
                'test' => "repute_$id",
                'label' => $check->title,
                'status' => $check->grade->value,
                'badge' => ['label' => __('Security', 'repute'), 'color' => 'blue'],
                'description' => (string) Html::of('p', $check->explanation),
                'actions' => (string) Html::of('p', $check->url === ''
                    ? Ui::link(__('Open Repute\'s health page', 'repute'), Url::of('repute-health'))
                    : Ui::link($check->linkLabel, $check->url)),
            ]];
        }
        return [...$tests, 'direct' => $direct];
    }
}
