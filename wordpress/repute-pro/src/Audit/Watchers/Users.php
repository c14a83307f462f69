<?php

declare(strict_types=1);

namespace ReputePro\Audit\Watchers;

use Repute\Hook;
use ReputePro\Audit\Change;
use ReputePro\Audit\Event;
use ReputePro\Audit\Recorder;
use WP_User;

final class Users
{
    public function __construct(private readonly Recorder $recorder)
    {
    }

    #[Hook('user_register')]
    public function created(int $id): void
    {
        $this->add(Event::UserCreated, $id, Change::between([], self::profile(get_userdata($id))));
    }

    #[Hook('profile_update')]
    public function changed(int $id, mixed $before = null): void
    {
        $after = get_userdata($id);
        if ($before instanceof WP_User && $after !== false) {
            $old = [...self::profile($before), 'password' => $before->user_pass];
            $new = [...self::profile($after), 'password' => $after->user_pass];
            $this->add(Event::UserChanged, $id, Change::between($old, $new, secret: ['password']));
        }
    }

    /** On a network, `delete_user` only takes a user off one site, which shows as a change of roles. */
    #[Hook('delete_user')]
    #[Hook('wpmu_delete_user')]
    public function deleted(int $id): void
    {
        if (!is_multisite() || current_action() === 'wpmu_delete_user') {
            $this->add(Event::UserDeleted, $id, Change::between(self::profile(get_userdata($id)), []));
        }
    }

    #[Hook('repute_2fa_method_enabled')]
    public function factorAdded(int $id, string $method): void
    {
        $this->add(Event::UserChanged, $id, Change::between([], ['second_factor' => $method]));
    }

    #[Hook('repute_2fa_method_removed')]
    public function factorRemoved(int $id, string $method): void
    {
        $this->add(Event::UserChanged, $id, Change::between(['second_factor' => $method], ['second_factor' => '']));
    }

    #[Hook('repute_2fa_reset')]
    public function factorReset(int $id, string $means): void
    {
        $this->add(Event::UserChanged, $id, Change::between([], ['second_factor_reset' => $means]));
    }

    /** @param array<string, mixed> $item */
    #[Hook('wp_create_application_password')]
    #[Hook('wp_delete_application_password')]
    public function applicationPassword(int $id, array $item): void
    {
        $named = ['application_password' => $item['name'] ?? ''];
        $none = ['application_password' => ''];
        $isNew = current_action() === 'wp_create_application_password';
        $this->add(Event::UserChanged, $id, $isNew ? Change::between($none, $named) : Change::between($named, $none));
    }

    private function add(Event $event, int $id, Change $change): void
    {
        $user = get_userdata($id);
        if ($user !== false) {
            $this->recorder->addChange($event, $user->user_login, $id, $change);
        }
    }

    /** @return array<string, string> */
    private static function profile(WP_User|false $user): array
    {
        return $user === false
            ? []
            : array_filter(['email' => $user->user_email, 'name' => $user->display_name, 'url' => $user->user_url]);
    }
}
