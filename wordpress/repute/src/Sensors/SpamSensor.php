<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Hook;
use Repute\Http\Origin;
use Repute\Http\Visitor;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/** Comments that WordPress or a spam filter threw out, and accounts made by the dozen. */
final class SpamSensor
{
    public function __construct(
        private readonly Dispatcher $dispatcher,
        private readonly Visitor $visitor,
        private readonly Stats $stats,
    ) {
    }

    /** The list of disallowed words sends a comment straight to the trash. */
    #[Hook('comment_post')]
    public function countComment(mixed $id, mixed $status): void
    {
        if (in_array($status, ['spam', 'trash'], true) && !$this->visitor->isEditor()) {
            $this->stats->add(Metric::Spam);
            $this->dispatcher->countVisitor(Event::CommentSpam);
        }
    }

    /** On a network the account itself is made later, by a page that counts as installing. */
    #[Hook('user_register')]
    #[Hook('after_signup_user')]
    #[Hook('after_signup_site')]
    public function countSignUp(): void
    {
        // A payment service's callback makes accounts too, and sends JSON.
        $isByForm = $_POST !== [] || $this->visitor->origin() === Origin::OwnPage;
        if ($isByForm && !is_user_logged_in() && !wp_installing()) {
            $this->dispatcher->countVisitor(Event::RegistrationAbuse);
        }
    }
}
