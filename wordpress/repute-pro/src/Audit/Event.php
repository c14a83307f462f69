<?php

declare(strict_types=1);

namespace ReputePro\Audit;

enum Event: string
{
    case SignedIn = 'signed_in';
    case SignedOut = 'signed_out';
    case LoginFailed = 'login_failed';
    case PasswordReset = 'password_reset';
    case UserCreated = 'user_created';
    case UserChanged = 'user_changed';
    case UserDeleted = 'user_deleted';
    case UserRolesChanged = 'user_roles_changed';
    case RoleChanged = 'role_changed';
    case SettingChanged = 'setting_changed';
    case CoreUpdated = 'core_updated';
    case PluginInstalled = 'plugin_installed';
    case PluginUpdated = 'plugin_updated';
    case PluginActivated = 'plugin_activated';
    case PluginDeactivated = 'plugin_deactivated';
    case PluginDeleted = 'plugin_deleted';
    case ThemeInstalled = 'theme_installed';
    case ThemeUpdated = 'theme_updated';
    case ThemeSwitched = 'theme_switched';
    case ThemeDeleted = 'theme_deleted';
    case ContentCreated = 'content_created';
    case ContentChanged = 'content_changed';
    case ContentDeleted = 'content_deleted';
    case SiteCreated = 'site_created';
    case SiteChanged = 'site_changed';
    case SiteDeleted = 'site_deleted';

    /** The kind of thing that it happens to: user, role, setting, core, plugin, theme, content or site. */
    public function objectType(): string
    {
        return match ($this) {
            self::SignedIn, self::SignedOut, self::LoginFailed, self::PasswordReset => 'user',
            default => explode('_', $this->value)[0],
        };
    }

    public function label(): string
    {
        return match ($this) {
            self::SignedIn => __('Signed in', 'repute-pro'),
            self::SignedOut => __('Signed out', 'repute-pro'),
            self::LoginFailed => __('Login failed', 'repute-pro'),
            self::PasswordReset => __('Password reset', 'repute-pro'),
            self::UserCreated => __('User created', 'repute-pro'),
            self::UserChanged => __('User changed', 'repute-pro'),
            self::UserDeleted => __('User deleted', 'repute-pro'),
            self::UserRolesChanged => __('User\'s roles changed', 'repute-pro'),
            self::RoleChanged => __('Role changed', 'repute-pro'),
            self::SettingChanged => __('Setting changed', 'repute-pro'),
            self::CoreUpdated => __('WordPress updated', 'repute-pro'),
            self::PluginInstalled => __('Plugin installed', 'repute-pro'),
            self::PluginUpdated => __('Plugin updated', 'repute-pro'),
            self::PluginActivated => __('Plugin activated', 'repute-pro'),
            self::PluginDeactivated => __('Plugin deactivated', 'repute-pro'),
            self::PluginDeleted => __('Plugin deleted', 'repute-pro'),
            self::ThemeInstalled => __('Theme installed', 'repute-pro'),
            self::ThemeUpdated => __('Theme updated', 'repute-pro'),
            self::ThemeSwitched => __('Theme switched', 'repute-pro'),
            self::ThemeDeleted => __('Theme deleted', 'repute-pro'),
            self::ContentCreated => __('Content created', 'repute-pro'),
            self::ContentChanged => __('Content changed', 'repute-pro'),
            self::ContentDeleted => __('Content deleted', 'repute-pro'),
            self::SiteCreated => __('Site created', 'repute-pro'),
            self::SiteChanged => __('Site changed', 'repute-pro'),
            self::SiteDeleted => __('Site deleted', 'repute-pro'),
        };
    }
}
