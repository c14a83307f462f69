<?php

declare(strict_types=1);

namespace Repute\Admin;

use Closure;
use Repute\Admin\View\Form;
use Repute\Blocks\Blocklist;
use Repute\Blocks\Whitelist;
use Repute\Html;
use Repute\InvalidInput;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Reports\Reporter;
use Repute\Settings\Settings;
use Repute\Storage\Text;

/** What several screens can do with an address, and the links and forms that ask for it. */
final class AddressActions
{
    public function __construct(
        private readonly ListEditor $editor,
        private readonly Blocklist $blocklist,
        private readonly Whitelist $whitelist,
        private readonly Reporter $reporter,
        private readonly Settings $settings,
    ) {
    }

    /** @return array<string, Closure(Input): Outcome> */
    public function all(): array
    {
        return [
            'block' => $this->block(...),
            'unblock' => $this->unblock(...),
            'whitelist' => $this->allow(...),
            'vouch' => $this->vouch(...),
        ];
    }

    /** @return array<string, string> What makes sense for the address at present: links by label. */
    public function links(Address $address): array
    {
        $fields = ['address' => (string) $address->subscriber()];
        $links = [];
        if (!$this->whitelist->covers($address)) {
            $hours = $this->settings->int('block_hours');
            $links = $this->blocklist->find($address) === null
                ? [_x('Block', 'verb', 'repute') => Url::action('block', [...$fields, 'hours' => $hours])]
                : [__('Unblock', 'repute') => Url::action('unblock', ['items' => [(string) $address]])];
            $links[_x('Whitelist', 'verb', 'repute')] = Url::action('whitelist', $fields);
        }
        if ($this->settings->isCommunity() && $address->isPublic()) {
            $links[__('Vouch', 'repute')] = Url::action('vouch', ['address' => (string) $address]);
        }
        return $links;
    }

    /** The form that adds an entry to the blocks or to the whitelist. */
    public static function form(Input $input, string $noteLabel, string $defaultHours, Html $button): Html
    {
        $lengths = [
            1 => __('1 hour', 'repute'),
            24 => __('1 day', 'repute'),
            168 => __('1 week', 'repute'),
            720 => __('30 days', 'repute'),
            '' => __('For good', 'repute'),
        ];
        $address = Form::input('text', 'address', $input->text('address'))
            ->with(['required' => true, 'placeholder' => '203.0.113.0/24', 'spellcheck' => 'false']);
        $length = Form::select('hours', $lengths, $input->text('hours', $defaultHours));
        return Form::post(Form::row(
            Form::field(__('Address or range', 'repute'), $address),
            Form::field($noteLabel, Form::input('text', 'note', $input->text('note'))),
            Form::field(__('How long', 'repute'), $length),
            $button,
        ));
    }

    /**
     * Changes each selected range. One that cannot be changed does not hold up the others.
     *
     * @param Closure(Range): string $change
     */
    public static function forEach(Input $input, Closure $change): Outcome
    {
        $messages = [];
        $kind = 'success';
        foreach ($input->selection() as $item) {
            try {
                $messages[] = $change(ListEditor::range($item));
            } catch (InvalidInput $error) {
                $messages[] = $error->getMessage();
                $kind = 'warning';
            }
        }
        return new Outcome(implode(' ', $messages), $kind);
    }

    private function block(Input $input): Outcome
    {
        return new Outcome($this->editor->block(
            ListEditor::range($input->text('address')),
            $input->text('note'),
            $this->editor->endAfter($input->text('hours')),
            $input->text('confirmed') !== '',
        ));
    }

    private function unblock(Input $input): Outcome
    {
        return self::forEach($input, $this->editor->unblock(...));
    }

    private function allow(Input $input): Outcome
    {
        $range = ListEditor::range($input->text('address'));
        $until = $this->editor->endAfter($input->text('hours'));
        return new Outcome($this->editor->whitelist($range, $input->text('note'), $until));
    }

    private function vouch(Input $input): Outcome
    {
        $address = self::address($input);
        return $this->reporter->vouch($address, 'WordPress: vouched for by an administrator')
            /* translators: %s: an address */
            ? new Outcome(sprintf(__('The server\'s operator will be told that %s is harmless.', 'repute'), $address))
            /* translators: %s: an address */
            : new Outcome(sprintf(__('You have vouched for %s already.', 'repute'), $address), 'warning');
    }

    /** @throws InvalidInput */
    public static function address(Input $input): Address
    {
        return Address::parse($input->text('address')) ?? throw new InvalidInput(
            /* translators: %s: the value given */
            sprintf(__('"%s" is not an IP address.', 'repute'), Text::clean($input->text('address'), 60)),
        );
    }
}
