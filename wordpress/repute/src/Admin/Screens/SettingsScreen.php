<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Input;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\View\Form;
use Repute\Admin\View\SettingField;
use Repute\Admin\View\Ui;
use Repute\Html;
use Repute\Sensors\Event;
use Repute\Settings\Schema;
use Repute\Settings\Settings;
use Repute\Settings\Type;

/** A tab for each section of the schema. It knows no setting by name but the sensors' three. */
final class SettingsScreen implements Screen
{
    /** @var array<string, string> */
    private array $errors = [];

    public function __construct(private readonly Schema $schema, private readonly Settings $settings)
    {
    }

    public static function title(): string
    {
        return __('Settings', 'repute');
    }

    public function actions(): array
    {
        return ['save' => $this->save(...)];
    }

    public function render(Input $input): Html
    {
        $fields = [];
        foreach ($this->schema->inSection($this->section($input)) as $key => $setting) {
            $typed = $this->errors === [] || $setting->type === Type::Secret ? [] : $input->group('settings');
            $value = $typed[$key] ?? $this->settings->get($key);
            $fields[$key] = new SettingField($setting, $value, $this->errors[$key] ?? null);
        }
        $sensors = [];
        foreach (Event::cases() as $event) {
            $keys = ["{$event->value}_enabled", "{$event->value}_threshold", "{$event->value}_window"];
            if (array_diff($keys, array_keys($fields)) === []) {
                $controls = array_map(static fn (string $key): Html => $fields[$key]->control(), $keys);
                $sensors[] = [Html::of('label', $controls[0], " {$event->label()}"), $controls[1], $controls[2]];
                $fields = array_diff_key($fields, array_flip($keys));
            }
        }
        $headings = [__('Sensor', 'repute'), __('Acts after', 'repute'), __('Within minutes', 'repute')];
        $rows = array_map(static fn (SettingField $field): Html => $field->row(), array_values($fields));
        return Html::join(Ui::tabs($this->schema->sections(), $this->section($input)), Form::post(
            $sensors === [] ? null : Html::of('div.repute-card.repute-sensors', Ui::table($headings, $sensors)),
            Html::of('table.form-table', ...$rows)->with(['role' => 'presentation']),
            Html::of('p.submit', Form::button(__('Save changes', 'repute'), 'save', isPrimary: true)),
        ));
    }

    private function section(Input $input): string
    {
        $sections = $this->schema->sections();
        return isset($sections[$input->text('tab')]) ? $input->text('tab') : (string) array_key_first($sections);
    }

    private function save(Input $input): Outcome
    {
        $loginUrl = wp_login_url();
        $values = SettingField::read($this->schema->inSection($this->section($input)), $input);
        $this->errors = $this->settings->update($values);
        if ($this->errors !== []) {
            return Outcome::error(__('Nothing was saved.', 'repute'), $this->schema->describe($this->errors));
        }
        /* translators: %s: a web address */
        $moved = sprintf(__('The login page is now at %s', 'repute'), wp_login_url());
        return new Outcome(__('Settings saved.', 'repute'), details: wp_login_url() === $loginUrl ? [] : [$moved]);
    }
}
