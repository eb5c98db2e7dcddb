"""What each command does. Arguments arrive converted, under the command's own names."""
