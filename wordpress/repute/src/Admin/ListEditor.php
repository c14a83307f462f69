<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\Admin\View\Times;
use Repute\Blocks\Blocklist;
use Repute\Blocks\Kind;
use Repute\Blocks\Whitelist;
use Repute\Clock;
use Repute\Http\Visitor;
use Repute\InvalidInput;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Storage\Text;

/** A person's changes to the blocks and the whitelist, from a screen, a file or the command line. */
final class ListEditor
{
    private const MAX_HOURS = 87_600;
    private const MAX_NOTE = 255;

    public function __construct(
        private readonly Blocklist $blocklist,
        private readonly Whitelist $whitelist,
        private readonly Visitor $visitor,
        private readonly Clock $clock,
    ) {
    }

    /** @throws InvalidInput */
    public static function range(string $text): Range
    {
        return Range::parse($text) ?? throw new InvalidInput(
            /* translators: %s: the value given */
            sprintf(__('"%s" is not an IP address or a CIDR range.', 'repute'), Text::clean($text, 60)),
        );
    }

    /**
     * @param string $hours Empty for no end.
     * @throws InvalidInput
     */
    public function endAfter(string $hours): ?int
    {
        $number = filter_var($hours, FILTER_VALIDATE_INT);
        if ($hours !== '' && ($number === false || $number < 1 || $number > self::MAX_HOURS)) {
            /* translators: %d: highest value */
            $message = __('The hours must be a whole number from 1 to %d.', 'repute');
            throw new InvalidInput(sprintf($message, self::MAX_HOURS));
        }
        return $hours === '' ? null : $this->clock->now() + (int) $number * 3600;
    }

    /**
     * @return string What was done.
     * @throws InvalidInput|NeedsConfirmation
     */
    public function block(Range $range, string $reason, ?int $until, bool $isConfirmed = false): string
    {
        $this->validate($reason, $until);
        $own = $this->visitor->address();
        if (!$isConfirmed && $own !== null && $range->contains($own) && !$this->whitelist->covers($own)) {
            throw self::lockOut($own);
        }
        if (!$this->blocklist->block($range, Kind::Manual, $reason, $until)) {
            /* translators: %s: an address or range */
            throw new InvalidInput(sprintf(__('%s is on the whitelist. Remove it there first.', 'repute'), $range));
        }
        return $until === null
            /* translators: %s: an address or range */
            ? sprintf(__('%s is blocked for good.', 'repute'), $range)
            /* translators: 1: an address or range, 2: a date and time */
            : sprintf(__('%1$s is blocked until %2$s.', 'repute'), $range, Times::exact($until));
    }

    /**
     * An IPv6 address is blocked with its /64, so it is unblocked with it too.
     *
     * @throws InvalidInput If a wider block remains, or there was none.
     */
    public function unblock(Range $range): string
    {
        $subscriber = Address::parse((string) $range)?->subscriber() ?? $range;
        $lifted = array_filter([$this->blocklist->unblock($range), $this->blocklist->unblock($subscriber)]);
        $wider = $this->blocklist->covering($range)[0] ?? null;
        $message = match (true) {
            /* translators: 1: an address or range, 2: a range */
            $wider !== null => __('%1$s stays blocked as part of %2$s.', 'repute'),
            /* translators: %s: an address or range */
            $lifted === [] => __('%s is not blocked.', 'repute'),
            /* translators: %s: an address or range */
            default => __('%s is no longer blocked.', 'repute'),
        };
        $message = sprintf($message, $range, (string) $wider?->range);
        return $lifted === [] ? throw new InvalidInput($message) : $message;
    }

    /** @throws InvalidInput */
    public function whitelist(Range $range, string $note, ?int $until): string
    {
        $this->validate($note, $until);
        if ($range->prefix === 0) {
            throw new InvalidInput(__('A range of all addresses would switch the protection off.', 'repute'));
        }
        $this->whitelist->add($range, $note, $until);
        /* translators: %s: an address or range */
        return sprintf(__('%s is on the whitelist.', 'repute'), $range);
    }

    /**
     * @param list<Range> $ranges
     * @throws NeedsConfirmation If they are what lets the administrator past a manual block.
     */
    public function requireOwnAccessWithout(array $ranges): void
    {
        $own = $this->visitor->address();
        $holdsOwn = $own !== null && Range::anyContains(array_map(strval(...), $ranges), $own);
        if ($own !== null && $holdsOwn && $this->blocklist->find($own)?->kind === Kind::Manual) {
            throw self::lockOut($own);
        }
    }

    /** @throws InvalidInput */
    public function removeFromWhitelist(Range $range): string
    {
        return $this->whitelist->remove($range)
            /* translators: %s: an address or range */
            ? sprintf(__('%s is off the whitelist.', 'repute'), $range)
            /* translators: %s: an address or range */
            : throw new InvalidInput(sprintf(__('The whitelist has no entry %s.', 'repute'), $range));
    }

    private function validate(string $note, ?int $until): void
    {
        if ($until !== null && $until <= $this->clock->now()) {
            throw new InvalidInput(__('The end lies in the past.', 'repute'));
        }
        if (mb_strlen($note) > self::MAX_NOTE) {
            /* translators: %d: number of characters */
            $message = __('A reason or note has at most %d characters.', 'repute');
            throw new InvalidInput(sprintf($message, self::MAX_NOTE));
        }
    }

    private static function lockOut(Address $own): NeedsConfirmation
    {
        /* translators: %s: an address */
        $message = __('Your own address, %s, would be blocked, and you could no longer open this site.', 'repute');
        return new NeedsConfirmation(sprintf($message, $own));
    }
}
