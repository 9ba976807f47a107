database: /var/lib/faultline/faultline.db
